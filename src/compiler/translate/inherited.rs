//! Reads a base's parameters once for all of its heirs in a script.
//!
//! Shaders with many uniforms come in families, whose members inherit the same long list of
//! parameters. Other inherited blocks are so short that reading them again costs no more than
//! copying the result.

use smallvec::SmallVec;

use super::Context;
use super::context::CachedParameters;
use super::statement::EndOfObject;
use crate::compiler::model::ProgramParameters;
use crate::compiler::resolve::{Node, Object, Property};

/// The minimum number of lines to cache. Fewer lines are quicker to read again than to look up.
const MIN_LINES: usize = 6;

/// The most bytes that a line takes in the list of parameters and in the cache's key, unless its
/// words are long.
const BYTES_PER_LINE: usize = 160;

impl Context<'_> {
    /// Returns the parameters that the inherited lines at the start of `block` set, and the number
    /// of those lines. Returns `None` if the lines are not cached and cannot or need not be.
    pub(super) fn inherited_parameters(
        &mut self,
        block: Object<'_>,
    ) -> Option<(ProgramParameters, usize)> {
        let definition = self.provenance.definition?;
        let is_shared = |line: &Property<'_>| {
            !definition.holds(line.written)
                && !line.written.needs_expanding()
                && line.name().starts_with("param_")
        };
        let lines = block.children().map_while(Node::as_property).take_while(is_shared);
        lines.clone().nth(MIN_LINES - 1)?;
        let places: SmallVec<[_; 32]> = lines.map(|line| line.written.start_point()).collect();
        let count = places.len();
        if let Some(CachedParameters { parameters, bytes }) = self.inherited.get(&places[..]) {
            self.out.meter.charge(*bytes).ok()?;
            return Some((parameters.clone(), count));
        }

        // Any errors in the lines are reported now. Later heirs lose nothing by using the cache,
        // because the sink would drop the same errors as duplicates.
        let (mut parameters, before) = (ProgramParameters::default(), self.out.meter.charged());
        self.out.meter.charge(count * BYTES_PER_LINE).ok()?;
        parameters.params.reserve_exact(count.min(crate::base::limits::MAX_LIST_LENGTH));
        let (mut lines_read, mut unknown) = (0, Vec::new());
        let _ = self.for_each_child(block, |context, node| {
            let line = node.as_property().filter(|_| lines_read < count).ok_or(EndOfObject)?;
            context.property(&mut parameters, line, &mut unknown)?;
            lines_read += 1;
            Ok(())
        });
        if lines_read < count || !unknown.is_empty() {
            return None;
        }
        let bytes = self.out.meter.charged() - before;
        self.out.meter.charge(bytes).ok()?;
        self.inherited
            .insert(places.into_vec(), CachedParameters { parameters: parameters.clone(), bytes });
        Some((parameters, count))
    }
}
