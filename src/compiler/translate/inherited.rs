//! Reads a base's parameters once for all of its heirs in a script.
//!
//! Shaders with many uniforms come in families, whose members inherit the same long list. Other
//! inherited blocks are so short that reading them again costs no more than copying the result.

use smallvec::SmallVec;

use super::Context;
use super::context::Reading;
use super::statement::EndOfObject;
use crate::compiler::model::ProgramParameters;
use crate::compiler::resolve::{Node, Object, Property};

/// Fewer lines are quicker to read than to look up.
const FEWEST_LINES: usize = 6;

/// The most that a line takes, in a list of parameters and in its key, unless its words are long.
const BYTES_PER_LINE: usize = 160;

impl Context<'_> {
    /// The result of the inherited lines with which a block starts, and how many those are.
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
        lines.clone().nth(FEWEST_LINES - 1)?;
        let places: SmallVec<[_; 32]> = lines.map(|line| line.written.start_point()).collect();
        let count = places.len();
        if let Some(Reading { parameters, bytes }) = self.inherited.get(&places[..]) {
            self.out.meter.charge(*bytes).ok()?;
            return Some((parameters.clone(), count));
        }

        // A line's faults are reported now, and the sink would drop them at a later reading.
        let (mut parameters, before) = (ProgramParameters::default(), self.out.meter.charged());
        self.out.meter.charge(count * BYTES_PER_LINE).ok()?;
        parameters.params.reserve_exact(count.min(crate::base::limits::LONGEST_LIST));
        let (mut lines_read, mut unknown) = (0, Vec::new());
        let _ = self.each(block, |context, node| {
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
        self.inherited.insert(places.into_vec(), Reading { parameters: parameters.clone(), bytes });
        Some((parameters, count))
    }
}
