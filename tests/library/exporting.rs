//! A temporary folder of scripts, images and models.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use image::{ImageFormat, Rgba, RgbaImage};
use ogre_script::export::Export;
use tempfile::TempDir;

pub const OPAQUE: [u8; 4] = [10, 20, 30, 255];
pub const CLEAR: [u8; 4] = [40, 50, 60, 0];

pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    #[expect(clippy::disallowed_methods, reason = "the library's own function is private")]
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Adds an image of one pixel, in the format that its name says.
    pub fn with_image(self, name: &str, pixel: [u8; 4]) -> Self {
        self.with(name, image(ImageFormat::from_path(name).unwrap(), pixel))
    }

    /// Has the material `M` of one pass, and the images `a.png`, `b.png` and `clear.png`.
    #[cfg(feature = "export")]
    pub fn of_pass(body: &str) -> Self {
        Self::new()
            .with("m.material", material("M", body))
            .with_image("a.png", OPAQUE)
            .with_image("b.png", OPAQUE)
            .with_image("clear.png", CLEAR)
    }

    #[cfg(feature = "export")]
    pub fn compile(&self) -> ogre_script::Compilation {
        let compiled = ogre_script::Compiler::open(self.path("")).unwrap().compile();
        assert!(!compiled.has_errors(), "{compiled:?}");
        compiled
    }
}

/// A material of one pass. In `body`, a semicolon stands for a line break.
pub fn material(name: &str, body: &str) -> String {
    let body = body.replace(';', "\n");
    format!("material {name}\n{{\ntechnique\n{{\npass\n{{\n{body}\n}}\n}}\n}}\n")
}

pub fn image(format: ImageFormat, pixel: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(1, 1, Rgba(pixel)).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn text(export: &Export) -> &str {
    str::from_utf8(export.bytes()).unwrap()
}

#[cfg(feature = "export")]
pub fn json(export: &Export) -> serde_json::Value {
    serde_json::from_slice(export.bytes()).unwrap()
}

pub fn messages(export: &Export) -> Vec<&str> {
    export.diagnostics().iter().map(|diagnostic| diagnostic.message()).collect()
}
