//! The names and images of the datablocks in Ogre-Next's `.material.json` files.

use crate::Diagnostic;
use crate::compiler::dictionary::Link;
use crate::compiler::loader::{Catalogue, File, Home};

#[derive(Default)]
pub(crate) struct JsonMaterials {
    pub(crate) datablocks: Vec<JsonDatablock>,
    /// Why some files could not be read, and whether each is only included.
    pub(crate) faults: Vec<(Diagnostic, bool)>,
}

pub(crate) struct JsonDatablock {
    pub(crate) name: Link,
    pub(crate) images: Vec<Link>,
    pub(crate) home: Home,
    pub(crate) is_included: bool,
}

impl JsonMaterials {
    pub(crate) fn read(catalogue: &Catalogue) -> Self {
        let mut all = Self::default();
        let is_wanted =
            |file: &File<'_>| file.entry.path.ends_with(".material.json") && file.is_loaded();
        for file in catalogue.files().filter(is_wanted) {
            match datablocks_in(file) {
                Ok(datablocks) => all.datablocks.extend(datablocks),
                Err(fault) => all.faults.push((fault, file.is_included())),
            }
        }
        all
    }
}

#[cfg(feature = "json")]
fn datablocks_in(file: File<'_>) -> Result<Vec<JsonDatablock>, Diagnostic> {
    let (home, is_included) = (file.entry.home, file.is_included());
    let found = super::json_reader::read(file)?.into_iter();
    Ok(found.map(|(name, images)| JsonDatablock { name, images, home, is_included }).collect())
}

#[cfg(not(feature = "json"))]
fn datablocks_in(file: File<'_>) -> Result<Vec<JsonDatablock>, Diagnostic> {
    let code = crate::base::diagnostic::code::UNREADABLE_FILE.as_warning();
    let fault = Diagnostic::new(code, file.span(), "the datablocks in this file are not known");
    Err(fault.with_help("reading it takes the crate's feature `json`"))
}
