//! Which grammar a file is read with.

use crate::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grammar {
    /// That of OGRE's script compiler.
    Script,
    /// That of 1.10's own parser of fonts.
    FontLines,
    /// That of 1.10's own parser of overlays.
    OverlayLines,
}

impl Grammar {
    /// The one for a file that is loaded for its own sake. An imported file takes its importer's.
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
