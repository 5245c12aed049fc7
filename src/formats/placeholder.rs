//! Detects placeholder files, which have an asset's name but none of its content.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Placeholder {
    #[error("it is empty")]
    Empty,
    #[error("it is a Git LFS pointer, so its content was never downloaded")]
    LfsPointer,
}

impl Placeholder {
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        if start.is_empty() {
            return Some(Self::Empty);
        }
        start.starts_with(b"version https://git-lfs").then_some(Self::LfsPointer)
    }

    pub(crate) fn help(self) -> &'static str {
        match self {
            Self::Empty => "export it again, or restore it",
            Self::LfsPointer => "run `git lfs pull`",
        }
    }
}
