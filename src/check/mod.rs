//! Finds the faults that can be seen only in the whole project, which OGRE would run into when it
//! loads or draws something.
//!
//! While the scripts are compiled, `lines` collects the locations that the checks need from the
//! resolved trees. Each of the other modules then runs one kind of check on a shared `Checker`.

mod advice;
mod aliases;
pub(crate) mod build;
mod bytes;
#[cfg(feature = "project")]
mod causes;
mod checker;
mod compositors;
mod delegates;
mod entry_points;
mod files;
mod fonts;
mod glsl;
mod groups;
mod hiding;
mod images;
mod lines;
mod load_order;
mod mesh_flaws;
mod meshes;
#[cfg(feature = "project")]
mod nearby;
mod next;
mod porting;
mod programs;
mod render_systems;
mod repeats;
#[cfg(feature = "project")]
mod running;
#[cfg(feature = "project")]
mod scope;
mod shader_system;
mod shader_system_forms;
mod shaders;
mod support;
mod templates;
mod uniforms;
#[cfg(feature = "project")]
mod vicinity;

use crate::base::diagnostic::code;
use crate::base::sorting::IndirectSort;
use crate::{Compilation, Compiler, Diagnostic};
use checker::Checker;
use lines::Lines;
#[cfg(feature = "cli")]
pub(crate) use nearby::NEARBY;
pub(crate) use porting::Porting;
use programs::Programs;
use shaders::Shaders;
#[cfg(feature = "cli")]
pub(crate) use uniforms::uniforms_of;

impl Compiler {
    /// Compiles the scripts, and also reports the problems that OGRE would find when it opens the
    /// files that they name.
    ///
    /// These include missing or unusable images, shaders, fonts and meshes, undefined names in
    /// meshes, GLSL that does not compile (with the feature `glsl`), and uniforms that a shader
    /// lacks. It also reports resources that are hidden in another group, and materials that a
    /// [render system](crate::CompilerBuilder::render_system) cannot draw.
    pub fn check(&self) -> Compilation {
        let mut checked = self.check_unfiltered(false);
        self.options.publish(&mut checked.diagnostics, |_| {});
        checked
    }

    /// Like [`Self::check`], but hides no diagnostic. If there is a baseline, the limit on the
    /// number of diagnostics per file is lifted, because a baseline needs them all.
    pub(crate) fn check_unfiltered(&self, has_baseline: bool) -> Compilation {
        let mut checked = self.find_faults();
        if self.options.may_have_dropped_diagnostics(&checked.diagnostics, has_baseline) {
            checked = self.exhaustive(checked.catalogue.clone()).find_faults();
        }
        let unused = self.options.unused_allowances(checked.sources(), &checked.diagnostics);
        checked.diagnostics.extend(unused);
        checked.diagnostics.indirect_sort_by(|a, b| a.place().cmp(&b.place()));
        checked
    }

    fn find_faults(&self) -> Compilation {
        let (mut compiled, lines) = self.compile_with(|| Lines::new(&self.options));
        bytes::refine_byte_order_marks(&mut compiled.diagnostics, &self.options);
        let mut checker = Checker::new(&self.options, &compiled);
        checker.sink.extend(lines.diagnostics.into_vec());
        let mut users = files::check(&mut checker);
        groups::check_imports(&mut checker, &lines.imports);
        meshes::check(&mut checker);
        mesh_flaws::check(&mut checker);
        fonts::check(&mut checker);
        bytes::check_characters(&mut checker);
        let early_heirs = load_order::check(&mut checker, &lines.element_bases);
        aliases::check(&mut checker, &lines.aliases, &lines.heirs);
        compositors::check(&mut checker);
        next::check(&mut checker);
        shader_system::check(&mut checker);
        templates::check(&mut checker, lines.templates);

        let (programs, mut shaders) = (Programs::new(&checker), Shaders::default());
        entry_points::check(&mut checker, &programs, &mut shaders, &lines.entry_points);
        let failures = glsl::check(&mut checker, &programs, &mut shaders, &lines.defines);
        uniforms::check(&mut checker, &programs, &mut shaders, &lines.parameters, &failures);
        render_systems::check(&mut checker, &programs);
        delegates::check(&mut checker, &programs);

        let found = checker.sink.condense();
        compiled.diagnostics.extend(found);
        compiled.uncompiled_programs = failures.lacking_headers;
        let is_undefined = |fault: &&mut Diagnostic| fault.code() == code::UNDEFINED_REFERENCE.name;
        for fault in compiled.diagnostics.iter_mut().filter(is_undefined) {
            early_heirs.explain(fault);
            let users = users.remove(&fault.span().start_point()).unwrap_or_default();
            users.into_iter().for_each(|(user, name)| fault.add_user(user, &name));
        }
        compiled
    }
}
