//! Reads a project from a game's own archive, whose `.sound` files use a custom class.

use std::{borrow::Cow, collections::BTreeMap, io};

use ogre_script::dictionary::{Dictionary, Parameter};
use ogre_script::loader::{Listing, Loader, Request};
use ogre_script::{Compiler, Properties, Translator, model::ResourceKind};
use ogre_script::{resolve::Object, translate::Context};

struct Pack(BTreeMap<&'static str, &'static [u8]>);

impl Loader for Pack {
    fn list(&self, listing: &mut Listing) {
        self.0.keys().for_each(|path| listing.file(path));
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::from(*self.0.get(request.path()).ok_or(io::ErrorKind::NotFound)?))
    }
}

#[derive(Clone, Default)]
struct Sound(String);

impl Properties for Sound {
    fn dictionary() -> &'static Dictionary<Self> {
        const FILE: Parameter<Sound> =
            Parameter::new("file", "What plays.", |sound| &sound.0, |sound| &mut sound.0);
        static SOUND: Dictionary<Sound> =
            Dictionary::new("sound", &[FILE.mentions(ResourceKind::File)]);
        &SOUND
    }
}

struct Sounds;

impl Translator for Sounds {
    type Output = Sound;

    fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<Sound> {
        Some(context.properties(object))
    }
}

fn main() {
    let pack = Pack(BTreeMap::from([
        ("templates.material", &include_bytes!("harbour/templates.material")[..]),
        ("harbour.sound", b"sound Horn { file horn.ogg }\nsound Gulls { file gulls.ogg }"),
        ("horn.ogg", b"OggS"),
    ]));
    let builder = Compiler::builder().loader(pack).script_extension("sound");
    let checked = builder.translator("sound", Sounds).build().check();
    checked.diagnostics().iter().for_each(|fault| println!("{fault}"));
    checked
        .dependencies()
        .iter()
        .for_each(|dependency| println!("{}: {:?}", dependency.name(), dependency.file()));
}
