//! Translators and listeners.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use ogre_script::dictionary::{Dictionary, Parameter};
use ogre_script::listener::Listener;
use ogre_script::listener::{Header, ResourceName};
use ogre_script::model::{Colour, Definition, Material, Pass, ProgramSlot};
use ogre_script::resolve::{File, Object};
use ogre_script::syntax::SyntaxTree;
use ogre_script::translate::Context;
use ogre_script::{Compiler, Diagnostic, Properties, Translator};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, first_pass, first_unit, group, in_pass, names};

#[derive(Clone, Debug, Default, PartialEq)]
struct Sound {
    files: Vec<String>,
    volume: f32,
}

impl Properties for Sound {
    fn dictionary() -> &'static Dictionary<Self> {
        static DICTIONARY: Dictionary<Sound> = Dictionary::new(
            "sound",
            &[
                Parameter::new(
                    "files",
                    "The recordings.",
                    |sound| &sound.files,
                    |sound| &mut sound.files,
                ),
                Parameter::new(
                    "volume",
                    "How loud it is.",
                    |sound| &sound.volume,
                    |sound| &mut sound.volume,
                ),
            ],
        );
        &DICTIONARY
    }
}

/// Lets a function be a translator.
struct With<T>(fn(Object<'_>, &mut Context<'_>) -> Option<T>);

impl<T: Send + Sync + 'static> Translator for With<T> {
    type Output = T;

    fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<T> {
        self.0(object, context)
    }
}

fn with_sounds() -> ogre_script::CompilerBuilder {
    Compiler::builder()
        .translator("sound", With::<Sound>(|object, context| Some(context.properties(object))))
}

#[test]
fn a_new_class_can_have_files_of_its_own_and_is_suggested() {
    let files = [("a.sound", "sound A { }\nsuond B { }"), ("z.material", "material Z { }")];
    let loader = ogre_script::loader::Memory::from_iter(files);
    let compiled = with_sounds().script_extension("sound").loader(loader).build().compile();
    let sources: Vec<_> = compiled.sources().map(|source| source.name()).collect();
    assert_eq!((sources, compiled.custom::<Sound>().count()), (vec!["z.material", "a.sound"], 1));
    assert_eq!(compiled.diagnostics()[0].help(), Some("did you mean `sound`?"));
}

#[test]
fn a_new_class_is_resolved_and_typed_at_the_top_level_and_nested() {
    let text = format!(
        "abstract sound Soft {{ volume $v }}\nsound A : Soft {{ set $v 0.2 }}\n{}",
        in_pass("sound { files a.ogg b.ogg }")
    );
    let compiled = with_sounds().build().compile_source(text.as_str());
    assert_eq!(faults(compiled.diagnostics()), NONE);
    let sounds: Vec<_> = compiled
        .custom::<Sound>()
        .map(|sound| (sound.volume, sound.get("files").unwrap()))
        .collect();
    assert_eq!(sounds, [(0.2, String::new()), (0.0, "a.ogg b.ogg".to_owned())]);
}

#[test]
fn a_new_class_gets_the_usual_diagnostics() {
    let compiled = with_sounds().build().compile_source("sound A {\nvolume loud\nvolum 1 }");
    assert_eq!(
        faults(compiled.diagnostics()),
        ["error invalid-value 2", "error unknown-property 3"]
    );
    assert_eq!(compiled.diagnostics()[1].help(), Some("did you mean `volume`?"));
}

#[test]
fn a_translator_dispatches_its_children() {
    let bank = With::<Vec<Sound>>(|object, context| {
        Some(object.objects().filter_map(|child| context.child(child)).collect())
    });
    let compiled = with_sounds()
        .translator("bank", bank)
        .build()
        .compile_source("bank B { sound { volume 1 } material Inner { } sound { volume 2 } }");
    assert_eq!(
        compiled.custom::<Vec<Sound>>().flatten().map(|sound| sound.volume).collect::<Vec<_>>(),
        [1.0, 2.0]
    );
    assert_eq!((names(&compiled), compiled.custom::<Sound>().count()), (vec!["Inner"], 0));
}

#[test]
fn the_last_translator_replaces_a_built_in_one_and_can_call_it() {
    let never = With::<Pass>(|_, _| None);
    let red = With(|object, context| {
        let mut pass: Pass = context.built_in(object)?;
        pass.set_diffuse(Colour::from([1.0, 0.0, 0.0]));
        Some(pass)
    });
    let compiled = Compiler::builder()
        .translator("pass", never)
        .translator("pass", red)
        .build()
        .compile_source(in_pass("lighting off").as_str());
    let pass = first_pass(&compiled, "M");
    assert_eq!((pass.lighting(), pass.diffuse().rgb()), (false, [1.0, 0.0, 0.0]));
}

#[test]
fn a_replaced_definition_is_still_found_by_references() {
    let shouting = With(|object, context| {
        context.report(Diagnostic::warning("renamed", object.span(), "now in capitals"));
        let mut material: Material = context.built_in(object)?;
        material.set_name(&material.name().to_uppercase());
        Some(material)
    });
    let compiled = Compiler::builder()
        .translator("material", shouting)
        .build()
        .compile_source("material fire { }\nparticle_system P { material FIRE }");
    assert_eq!(
        (names(&compiled), faults(compiled.diagnostics())),
        (vec!["FIRE", "P"], vec!["warning renamed 1".to_owned()])
    );
}

#[derive(Default)]
struct Diary(Mutex<Vec<String>>);

impl Diary {
    fn note(&self, entry: String) {
        self.0.lock().unwrap().push(entry);
    }
}

impl Listener for Diary {
    fn import(&self, file: &ResourceName<'_>) -> Option<String> {
        (file.name() == "made.inc")
            .then(|| "abstract material Made { receive_shadows off }".to_owned())
    }

    fn parsed(&self, tree: &SyntaxTree) {
        self.note(format!("parsed {}", tree.source().name()));
    }

    fn resolved(&self, file: File<'_>) -> ControlFlow<()> {
        self.note(format!("resolved {}", file.source().name()));
        if file.source().name() == "skipped.material" {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn definition(&self, definition: &Definition) {
        self.note(format!("built {}", definition.name()));
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) {
        self.note(format!("heard {}", diagnostic.code()));
    }
}

#[test]
fn a_listener_follows_each_step() {
    let diary = Arc::new(Diary::default());
    let files = [
        ("a.material", "import * from made.inc\nmaterial A : Made { nonsense 1 }"),
        ("skipped.material", "import * from made.inc\nmaterial S { }"),
    ];
    let compiled = group(&files).listener(Arc::clone(&diary)).build().compile();
    assert_eq!(
        *diary.0.lock().unwrap(),
        [
            "parsed a.material",
            "parsed made.inc",
            "resolved a.material",
            "built A",
            "parsed skipped.material",
            "resolved skipped.material",
            "heard unknown-property"
        ]
    );
    assert_eq!(
        (names(&compiled), compiled.material("A").unwrap().receive_shadows()),
        (vec!["A"], false)
    );
}

struct Prefix(&'static str);

impl Listener for Prefix {
    fn rename(&self, resource: &ResourceName<'_>) -> Option<String> {
        Some(format!("{}{}", self.0, resource.name()))
    }

    fn takes_no_name(&self, header: &Header<'_>) -> bool {
        (header.class(), header.parent()) == ("filter", Some("sound"))
    }
}

#[test]
fn listeners_rename_resources_in_turn() {
    let text = format!(
        "vertex_program b/a/V glsl {{ source v.glsl }}\nmaterial b/a/Fire {{ }}\n\
         particle_system P {{ material Fire }}\n{}",
        in_pass("vertex_program_ref V { }\ntexture_unit { texture t.png }")
    );
    let compiled = Compiler::builder()
        .listener(Prefix("a/"))
        .listener(Prefix("b/"))
        .build()
        .compile_source(text.as_str());
    assert_eq!(faults(compiled.diagnostics()), NONE);
    assert_eq!(first_unit(&compiled, "M").images().collect::<Vec<_>>(), ["b/a/t.png"]);
    assert_eq!(
        first_pass(&compiled, "M").program_ref(ProgramSlot::Vertex).unwrap().name(),
        "b/a/V"
    );
    assert_eq!(compiled.particle_system("P").unwrap().material(), "b/a/Fire");
}

#[test]
fn a_listener_declares_that_a_class_takes_no_name() {
    let resolved = Compiler::builder()
        .listener(Prefix(""))
        .build()
        .resolve_source("sound S { filter Echo { } }\nfilter Named { }");
    let objects: Vec<_> = resolved.files().flat_map(File::objects).collect();
    let inner = objects[0].objects().next().unwrap();
    assert_eq!(
        (inner.name(), inner.values().next().unwrap().text(), objects[1].name()),
        (None, "Echo", Some("Named"))
    );
}
