//! Reports images that exist but that OGRE cannot load.

use foldhash::HashMap;

use super::checker::Checker;
use super::repeats::Repeats;
use crate::base::diagnostic::{Quoted, Sink, code};
use crate::base::text::split_path;
use crate::compiler::loader::{File, FileId};
use crate::formats::image::{self, ImageFault};
use crate::names::Use;
use crate::{Diagnostic, Dialect};

#[derive(Default)]
pub(super) struct Images {
    verdicts: HashMap<FileId, Result<(), ImageFault>>,
    unusable: Repeats<FileId>,
}

impl Images {
    /// Returns whether OGRE can read the image, and records a diagnostic if it cannot.
    pub(super) fn check(&mut self, checker: &Checker<'_>, file: File<'_>, used: &Use<'_>) -> bool {
        let read_header = || image::check(file, &checker.options.platform);
        let Err(fault) = self.verdicts.entry(file.id()).or_insert_with(read_header) else {
            return true;
        };
        self.unusable.add(file.id(), used, file.entry.file_name(), || {
            let (reason, help) = explain(fault, file, checker.options.dialect);
            let message = format!("OGRE cannot load the image {}: {reason}", Quoted(&file.name()));
            // If the project does not name its plug-ins, its build may have a codec that the usual
            // build lacks.
            let has_reader = match fault {
                ImageFault::NoCodec(plugins) => !plugins.is_empty(),
                ImageFault::Variant { needs_freeimage, .. } => *needs_freeimage,
                ImageFault::NotBuilt(_) => true,
                _ => false,
            };
            let may_load = has_reader && checker.options.platform.plugins.is_empty();
            Diagnostic::new(code::UNUSABLE_IMAGE.error_if(!may_load), used.span.clone(), message)
                .with_optional_help(help)
        });
        false
    }

    pub(super) fn report(self, sink: &mut Sink) {
        self.unusable.report(sink);
    }
}

fn explain(fault: &ImageFault, file: File<'_>, dialect: Dialect) -> (String, Option<String>) {
    let extension = split_path(file.entry.file_name()).extension().unwrap_or_default();
    let extension = Quoted(&format!(".{extension}")).to_string();
    let (reason, help) = match fault {
        ImageFault::Unreadable(error) => return (error.to_string(), None),
        ImageFault::Placeholder(stand_in) => (stand_in.to_string(), stand_in.help().to_owned()),
        ImageFault::NoCodec(plugins) => {
            let names: Vec<_> = plugins.iter().map(|plugin| plugin.title()).collect();
            let help = match plugins.first() {
                Some(first) => format!(
                    "convert it to PNG or DDS, or load the plug-in {} and declare it with the \
                     option `plugin {first}`",
                    names.join(" or ")
                ),
                None => "convert it to PNG or DDS".to_owned(),
            };
            (format!("the usual build of {} has no codec for {extension}", dialect.engine()), help)
        }
        ImageFault::NotBuilt(format) => (
            format!("the usual build of {} has no codec for {}", dialect.engine(), format.name),
            "convert it to PNG or DDS, or build the engine with that codec".to_owned(),
        ),
        ImageFault::Variant { phrase, needs_freeimage: true } => (
            format!("it is {phrase}, which stb_image does not read"),
            "convert it to PNG, or load the plug-in Codec_FreeImage and declare it with the option \
             `plugin freeimage`"
                .to_owned(),
        ),
        ImageFault::Variant { phrase, needs_freeimage: false } => (
            format!("it is {phrase}, which OGRE's codec does not read"),
            "save it as DXT1, DXT5 or A8R8G8B8, without a DX10 header".to_owned(),
        ),
        ImageFault::OtherContent(Some(format)) => (
            format!("it is a {} image, which does not match its extension", format.name),
            format!("convert it, or give it the extension `.{}`", format.extensions[0]),
        ),
        ImageFault::OtherContent(None) => (
            "it does not start with a valid header for its format".to_owned(),
            "export it again, or restore it".to_owned(),
        ),
    };
    (reason, Some(help))
}
