//! Formatting a project's scripts.

use crate::Diagnostic;
use crate::base::diagnostic::code;
use crate::compiler::loader::{has_script_extension, is_config};
use crate::edit::Plan;
use crate::edit::draft::Draft;
use crate::edit::trial::Objection;
use crate::inspect::compare::pairs_of_definitions;
use crate::project::{Project, ProjectError, Role};

impl Project {
    /// Formats each selected script as [`Compiler::format`](crate::Compiler::format) does. A script
    /// that cannot be formatted is left unchanged, and the plan's diagnostics say why.
    ///
    /// # Errors
    ///
    /// Returns an error if a selected file does not have a script's extension. The name is checked
    /// because almost any bytes parse as a script.
    pub fn format(&self) -> Result<Plan, ProjectError> {
        let mut files = self.settings.selected.iter().filter(|path| path.is_file());
        if let Some(other) = files.find(|path| !has_script_extension(path) && !is_config(path)) {
            return Err(ProjectError::Option(format!(
                "{} does not have a script's extension; if it is an archive, unpack it, and if it \
                 is a script, pipe it through `ogre-script fmt -`",
                other.display()
            )));
        }
        let (mut draft, mut left) = (Draft::new(self), self.files.diagnostics().to_vec());
        self.retain_selected(&mut left, &Default::default());
        for file in self.files.scripts().filter(|script| has_script_extension(&*script.entry.path))
        {
            if self.role(file) != Role::Own {
                draft.leave_untouched(&file.span());
                continue;
            }
            let name =
                file.path().map_or(file.name(), |path| path.to_string_lossy().into_owned().into());
            match file.read().map(|old| (self.compiler.format(&name, &old), old)) {
                Ok((Ok(new), old)) if new == *old => {}
                Ok((Ok(new), old)) => draft.replace(&file.label(), &old, new.into()),
                Ok((Err(refusal), _)) => left.extend(refusal.diagnostics),
                Err(error) => {
                    let message = format!("cannot read this file: {error}");
                    left.push(Diagnostic::new(code::UNREADABLE_FILE, file.span(), message));
                }
            }
        }
        if draft.contents.is_empty() {
            return Ok(draft.finish([], left));
        }
        let before = self.compiler.compile_unfiltered();
        let after = draft.compiler_for(before.dialect()).compile_unfiltered();
        let pairs = pairs_of_definitions(&before.registry.definitions, &after.registry.definitions);
        let objection = pairs.into_iter().find_map(|(old, new)| {
            let span = old.or(new)?.span()?.clone();
            let message = format!(
                "formatting was cancelled, because {}",
                Objection::to_any_change(old, new)?.reason
            );
            Some(Diagnostic::new(code::REFUSED_EDIT, span, message))
        });
        Ok(match objection {
            Some(reason) => draft.refuse(vec![reason]),
            None => draft.finish(before.sources(), left),
        })
    }
}
