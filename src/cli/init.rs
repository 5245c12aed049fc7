//! The `init` command.

use std::path::Path;

use super::{Failure, Outcome, layout, output, report};
use crate::edit::save::Changes;
use crate::project::FILE_NAME;

pub fn run() -> Result<Outcome, Failure> {
    if Path::new(FILE_NAME).symlink_metadata().is_ok() {
        return Err(Failure::Misuse(format!("{FILE_NAME} already exists, so it was not changed")));
    }
    let Some(text) = layout::propose()? else {
        let reason =
            "there are no OGRE scripts, such as .material files, in this folder or below it";
        return Err(Failure::Misuse(reason.to_owned()));
    };
    let mut changes = Changes::default();
    changes.output(FILE_NAME, text.as_bytes());
    changes.commit()?;
    output::to_stdout(|out| output::script_text(out, &text, true))?;
    report::note(&format!("wrote {FILE_NAME}; now run `ogre-script check`"));
    report::note("to hide the existing problems, run `ogre-script check --write-baseline FILE`");
    Ok(Outcome::Clean)
}
