//! Finding the statement and the tokens at an offset in the text.

use super::tree::{RawToken, Storage};

impl Storage {
    /// Returns the index of the innermost statement that contains the character at `offset`.
    pub(crate) fn statement_at(&self, offset: u32) -> Option<u32> {
        let start = |first_token: u32| self.tokens[first_token as usize].start;
        let after =
            self.statements.partition_point(|statement| start(statement.first_token) <= offset);
        let mut index = after.checked_sub(1)? as u32;
        loop {
            let statement = self.statements.get(index as usize)?;
            if offset < self.tokens[statement.tokens_end as usize - 1].end {
                return Some(index);
            }
            index = statement.parent;
        }
    }

    /// Splits the tokens into those that start before `offset`, and the rest.
    pub(crate) fn tokens_around(&self, offset: u32) -> (&[RawToken], &[RawToken]) {
        self.tokens.split_at(self.tokens.partition_point(|token| token.start < offset))
    }

    /// Returns the tokens of a statement, including those of its block.
    pub(crate) fn tokens_of(&self, index: u32) -> &[RawToken] {
        let statement = &self.statements[index as usize];
        &self.tokens[statement.first_token as usize..statement.tokens_end as usize]
    }
}
