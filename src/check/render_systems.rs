//! Reports materials that a render system cannot draw.

use super::checker::{Checker, Placed};
use super::programs::{Programs, drawn_with};
use super::support::{Gpu, has_fixed_function};
use crate::base::diagnostic::{Quoted, code};
use crate::base::platform::Plugin;
use crate::compiler::model::{Material, Pass, ProgramSlot, Technique};
use crate::{Diagnostic, Span};

/// The reason why a technique is unsupported, and the line responsible for it.
type Obstacle<'a> = (String, Option<&'a Span>);

pub(super) fn check<'a>(checker: &mut Checker<'a>, programs: &Programs<'a>) {
    let (dialect, platform) = (checker.options.dialect, &checker.options.platform);
    for &system in &platform.render_systems {
        let gpu = Gpu { system, dialect, platform };
        for material in checker.own_materials() {
            if let Some(fault) = (SupportCheck { programs, gpu, material }).fault() {
                checker.sink.push_distinct(fault);
            }
        }
    }
}

struct SupportCheck<'t, 'a> {
    programs: &'t Programs<'a>,
    gpu: Gpu<'a>,
    material: Placed<'a, Material>,
}

impl<'a> SupportCheck<'_, 'a> {
    fn fault(&self) -> Option<Diagnostic> {
        let material = self.material.definition;
        let (header, name, system) =
            (material.span()?.clone(), Quoted(material.name()), self.gpu.system);
        let supported =
            material.techniques.iter().filter(|technique| self.obstacle(technique).is_none());
        let Some(drawn) = supported.min_by_key(|technique| technique.rank()) else {
            return Some(self.describe_blank(header));
        };
        let is_fixed = |pass: &Pass| drawn_with(pass).next().is_none();
        let draws_without_programs =
            has_fixed_function(system) || self.gpu.platform.loads(Plugin::Rtss);
        (!draws_without_programs && drawn.passes.iter().any(is_fixed)).then(|| {
            let message = format!(
                "{name} has a pass with no programs, and {system} has no fixed-function pipeline \
                 to draw it"
            );
            Diagnostic::new(code::NO_FIXED_FUNCTION, header, message).with_help(
                "give the pass a vertex and a fragment program, or use the option `plugin rtss` if \
                 the application runs the shader system (RTSS)",
            )
        })
    }

    fn describe_blank(&self, header: Span) -> Diagnostic {
        let material = self.material.definition;
        let (name, system) = (Quoted(material.name()), self.gpu.system);
        let obstacles: Vec<_> =
            material.techniques.iter().filter_map(|technique| self.obstacle(technique)).collect();
        let cause = obstacles.first().map_or("it has no techniques at all", |(cause, _)| cause);
        let message = format!(
            "{name} has no technique that {system} supports, so it is drawn blank: {cause}"
        );
        let mut help = format!("add a technique, or a delegate, that {system} supports");
        if !self.gpu.platform.plugins.is_empty() {
            help.push_str(
                "; if you use the option `plugin`, it must name every plug-in that is loaded",
            );
        }
        let mut diagnostic =
            Diagnostic::new(code::NO_SUPPORTED_TECHNIQUE, header, message).with_help(help);
        for (cause, span) in obstacles.into_iter().take(super::repeats::MAX_USES) {
            if let Some(span) = span {
                diagnostic.relate(span.clone(), cause);
            }
        }
        diagnostic
    }

    fn obstacle(&self, technique: &'a Technique) -> Option<Obstacle<'a>> {
        technique.passes.iter().find_map(|pass| {
            self.bad_setting(pass)
                .or_else(|| self.bad_program(pass))
                .or_else(|| self.missing_stage(pass))
        })
    }

    fn bad_setting(&self, pass: &Pass) -> Option<Obstacle<'a>> {
        let setting = self.gpu.unsupported_setting(pass)?;
        Some((format!("a pass has {}, which is not supported", Quoted(&setting)), None))
    }

    fn bad_program(&self, pass: &'a Pass) -> Option<Obstacle<'a>> {
        drawn_with(pass).find_map(|(_, reference)| {
            let name = &reference.name;
            let program = self.programs.seen_from(self.material.script, name)?;
            let reason = self.programs.choose(program, self.gpu).err()?;
            Some((format!("the program {} {reason}", Quoted(name)), name.span.as_ref()))
        })
    }

    /// Returns an obstacle if the pass has only one of the vertex and fragment stages. Without
    /// fixed function, a pass that has any programs needs both.
    fn missing_stage(&self, pass: &'a Pass) -> Option<Obstacle<'a>> {
        use ProgramSlot::{Compute, Fragment, Geometry, Mesh, Vertex};
        let has = |wanted: &[ProgramSlot]| drawn_with(pass).any(|(slot, _)| wanted.contains(&slot));
        let name = &drawn_with(pass).next()?.1.name;
        let lacking = match (has(&[Vertex, Mesh]), has(&[Fragment, Geometry])) {
            _ if has_fixed_function(self.gpu.system) || has(&[Compute]) => return None,
            (true, true) => return None,
            (true, false) => "fragment",
            (false, _) => "vertex",
        };
        let cause = format!(
            "the pass with {} has no {lacking} program, and there is no fixed-function pipeline",
            Quoted(name)
        );
        Some((cause, name.span.as_ref()))
    }
}
