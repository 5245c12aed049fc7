//! Adds a `sound` class, with a dictionary of its own, to the language.

use ogre_script::dictionary::{Choice, Dictionary, Parameter};
use ogre_script::resolve::Object;
use ogre_script::translate::Context;
use ogre_script::{Compiler, Diagnostic, Properties, Translator};

#[derive(Clone, Debug, Default)]
struct Sound {
    name: String,
    file: String,
    volume: f32,
    looping: bool,
    channel: Channel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Channel {
    #[default]
    Effects,
    Music,
}

impl Choice for Channel {
    const WORDS: &[&str] = &["effects", "music"];
    const VALUES: &[Self] = &[Self::Effects, Self::Music];
}

impl Properties for Sound {
    fn dictionary() -> &'static Dictionary<Self> {
        static DICTIONARY: Dictionary<Sound> = Dictionary::new(
            "sound",
            &[
                Parameter::new(
                    "file",
                    "The recording.",
                    |sound| &sound.file,
                    |sound| &mut sound.file,
                ),
                Parameter::new(
                    "channel",
                    "Its mixer.",
                    |sound| &sound.channel,
                    |sound| &mut sound.channel,
                ),
                Parameter::new(
                    "volume",
                    "How loud it is.",
                    |sound| &sound.volume,
                    |sound| &mut sound.volume,
                ),
                Parameter::new(
                    "loop",
                    "Whether it repeats.",
                    |sound| &sound.looping,
                    |sound| &mut sound.looping,
                ),
            ],
        );
        &DICTIONARY
    }
}

struct SoundTranslator;

impl Translator for SoundTranslator {
    type Output = Sound;

    fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<Sound> {
        let sound = Sound {
            name: object.name().unwrap_or_default().to_owned(),
            ..context.properties(object)
        };
        if sound.file.is_empty() {
            context.report(Diagnostic::error(
                "silent-sound",
                object.span(),
                "this sound has no `file`",
            ));
            return None;
        }
        Some(sound)
    }
}

const SCRIPT: &str = "
abstract sound Ambience
{
    volume 0.3
    loop on
    channel music
}

sound Gulls : Ambience { file gulls.ogg }
sound Horn { file horn.ogg
    volme 1 }
";

fn main() {
    let compiled =
        Compiler::builder().translator("sound", SoundTranslator).build().compile_source(SCRIPT);
    for sound in compiled.custom::<Sound>() {
        println!("{}", sound.name);
        for parameter in sound.parameters() {
            println!(
                "    {} {}",
                parameter.name(),
                sound.get(parameter.name()).unwrap_or_default()
            );
        }
    }
    for diagnostic in compiled.diagnostics() {
        println!("{diagnostic}");
    }
}
