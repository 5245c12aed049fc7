//! Translates an abstract object only to collect its diagnostics. The result is discarded.

use super::context::{Linker, Translated};
use super::{Context, Extensions, compositor, dispatch};
use crate::base::class::Class;
use crate::base::diagnostic::Sink;
use crate::base::memory::Meter;
use crate::compiler::resolve::{Object, ResolvedScript};
use crate::{Diagnostic, Dialect, Limits};

pub(crate) fn translate_template(
    template: Object<'_>,
    script: &ResolvedScript<'_>,
    dialect: Dialect,
    limits: &Limits,
    meter: Meter,
) -> Vec<Diagnostic> {
    let (mut events, mut asked, extensions) = (Vec::new(), false, Extensions::default());
    let linker = Linker::Later { events: &mut events, asked: &mut asked };
    let out = Translated::new(Sink::new(limits), meter);
    let mut context = Context::new(script, dialect, limits, &extensions, linker, out);
    context.provenance.definition = Some(template.written);
    // Both materials and compositors have techniques and passes. The file's extension is the only
    // hint as to which is meant.
    let is_for_compositor = template.written.source().name().ends_with(".compositor");
    match template.class_id() {
        Class::Technique if template.objects().any(is_target) => {
            compositor::technique(&mut context, template);
        }
        Class::Technique | Class::Pass if is_for_compositor => {}
        _ => _ = dispatch::built_in(&mut context, template),
    }
    context.out.sink.into_vec()
}

fn is_target(object: Object<'_>) -> bool {
    matches!(object.class_id(), Class::Target | Class::TargetOutput)
}
