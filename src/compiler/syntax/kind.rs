//! Choosing the grammar for a file.

use crate::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grammar {
    /// The grammar of OGRE's script compiler.
    Script,
    /// The grammar of the line-based font parser in OGRE 1.10.
    FontLines,
    /// The grammar of the line-based overlay parser in OGRE 1.10.
    OverlayLines,
}

impl Grammar {
    /// Returns the grammar for a file that is loaded directly. An imported file uses the grammar of
    /// its importer instead.
    pub(crate) fn of(file_name: &str, dialect: Dialect) -> Self {
        if dialect.compiles_fonts_and_overlays() {
            return Self::Script;
        }
        match file_name.rsplit_once('.') {
            Some((_, extension)) if extension.eq_ignore_ascii_case("fontdef") => Self::FontLines,
            Some((_, extension)) if extension.eq_ignore_ascii_case("overlay") => Self::OverlayLines,
            _ => Self::Script,
        }
    }

    pub(crate) fn reads_lines(self) -> bool {
        self != Self::Script
    }
}
