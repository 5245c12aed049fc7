//! The faults that only the whole project shows, and that OGRE finds as it loads or draws a thing.
//!
//! `lines` takes what is needed from the resolved trees while the scripts are compiled. The other
//! files then each add one kind of check to the `Checker`.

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
    /// Compiles the group, and also reports what OGRE would find once it opens the other files:
    /// missing and unusable images, shaders, fonts and meshes, the names in meshes, GLSL that does
    /// not compile (with the feature `glsl`), the uniforms that shaders lack, and what another
    /// group hides or a [render system](crate::CompilerBuilder::render_system) cannot draw.
    pub fn check(&self) -> Compilation {
        let mut checked = self.check_unpublished(false);
        self.options.publish(&mut checked.diagnostics, |_| {});
        checked
    }

    /// Like [`Self::check`], but no diagnostic is hidden. A baseline needs all, however many.
    pub(crate) fn check_unpublished(&self, has_baseline: bool) -> Compilation {
        let mut checked = self.find_faults();
        if self.options.may_lack_some(&checked.diagnostics, has_baseline) {
            checked = self.exhaustive(checked.catalogue.clone()).find_faults();
        }
        let unused = self.options.unused_allowances(checked.sources(), &checked.diagnostics);
        checked.diagnostics.extend(unused);
        checked.diagnostics.sort_by(|a, b| a.place().cmp(&b.place()));
        checked
    }

    fn find_faults(&self) -> Compilation {
        let (mut compiled, lines) = self.compile_with(|| Lines::new(&self.options));
        bytes::weigh_marks(&mut compiled.diagnostics, &self.options);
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
        let is_undefined = |it: &&mut Diagnostic| it.code() == code::UNDEFINED_REFERENCE.name;
        for fault in compiled.diagnostics.iter_mut().filter(is_undefined) {
            early_heirs.explain(fault);
            let users = users.remove(&fault.span().start_point()).unwrap_or_default();
            users.into_iter().for_each(|(user, name)| fault.add_user(user, &name));
        }
        compiled
    }
}
