//! The faults that only the whole project shows, and that OGRE finds as it loads or draws a thing.
//!
//! `lines` takes what is needed from the resolved trees while the scripts are compiled. The other
//! files then each add one kind of check to the `Checker`.

mod advice;
mod aliases;
pub(crate) mod build;
mod checker;
mod compositors;
mod entry_points;
mod files;
mod groups;
mod hiding;
mod images;
mod lines;
mod meshes;
mod next;
mod programs;
mod render_systems;
mod repeats;
mod shader_system;
mod shader_system_forms;
mod shaders;
mod support;
mod templates;
mod uniforms;

use crate::compiler::Contents;
use crate::compiler::translate::Event;
use crate::{Compilation, Compiler, Diagnostic};
use checker::Checker;
use lines::Lines;
use programs::Programs;
use shaders::Shaders;
#[cfg(feature = "cli")]
pub(crate) use uniforms::uniforms_of;

type Sift<'a> = &'a mut dyn FnMut(&mut Vec<Diagnostic>);

impl Compiler {
    /// Compiles the group, and also reports what OGRE would find once it opens the other files:
    /// missing and unusable images, shaders, fonts and meshes, the names in meshes, the uniforms
    /// that shaders lack, and what another group hides or a
    /// [render system](crate::CompilerBuilder::render_system) cannot draw.
    pub fn check(&self) -> Compilation {
        self.check_and_sift(None)
    }

    /// Like [`Self::check`]. A baseline's `sift` is given every diagnostic, however many there are.
    pub(crate) fn check_and_sift(&self, sift: Option<Sift<'_>>) -> Compilation {
        let mut checked = self.find_faults();
        if self.options.may_lack_some(&checked.diagnostics, sift.is_some()) {
            checked = self.revised(self.dialect(), &Contents::new()).find_faults();
        }
        let unused = self.options.unused_allowances(checked.sources(), &checked.diagnostics);
        checked.diagnostics.extend(unused);
        checked.diagnostics.sort_by(|a, b| a.place().cmp(&b.place()));
        let sift = |all: &mut _| sift.into_iter().for_each(|sift| sift(all));
        self.options.publish(&mut checked.diagnostics, sift);
        checked
    }

    fn find_faults(&self) -> Compilation {
        let (mut compiled, lines) = self.compile_with(|| Lines::new(&self.options));
        let in_json = compiled.json_materials().datablocks.iter().map(|it| it.name.name.clone());
        for name in Vec::from_iter(in_json) {
            compiled.registry.apply(Event::NameDatablock(name));
        }
        let mut checker = Checker::new(&self.options, &compiled);
        checker.sink.extend(compiled.json_materials().faults.iter().cloned());
        checker.sink.extend(lines.diagnostics.into_vec());
        files::check(&mut checker);
        groups::check_imports(&mut checker, &lines.imports);
        meshes::check(&mut checker);
        aliases::check(&mut checker, &lines.aliases);
        compositors::check(&mut checker);
        next::check(&mut checker);
        shader_system::check(&mut checker);
        templates::check(&mut checker, lines.templates);

        let (programs, mut shaders) = (Programs::new(&checker), Shaders::default());
        entry_points::check(&mut checker, &programs, &mut shaders, &lines.entry_points);
        uniforms::check(&mut checker, &programs, &mut shaders, &lines.parameters);
        render_systems::check(&mut checker, &programs);

        let found = checker.sink.condense();
        compiled.diagnostics.extend(found);
        compiled
    }
}
