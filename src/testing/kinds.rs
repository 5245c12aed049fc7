//! The classes that generated projects are made of, and what each class can contain.
//!
//! Every pool of names is small, so that a name that is used is often also defined.

use Value::{Number, OneOf, RequiredNumber};

/// A placeholder for the project's prefix, in names that are shared across a resource group.
pub(super) const PREFIX_MARK: &str = "@";

/// The features that one project exercises. The themes separate features that cannot be compared
/// with OGRE in the same project.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Theme {
    /// Errors in imports, inheritance and variables. Some of them crash OGRE, which would then lose
    /// the resources that other files share.
    Faults,
    /// Shared resources: images of several types, aliases, samplers and programs.
    Sharing,
}

const ANY_THEME: &[Theme] = &[Theme::Faults, Theme::Sharing];
const SHARING: &[Theme] = &[Theme::Sharing];

/// A class, and what its header and its block can contain.
#[derive(Debug)]
pub(super) struct Kind {
    pub(super) class: &'static str,
    /// The words that can follow the class when the object is nested.
    pub(super) labels: &'static [&'static str],
    /// The text that follows the name in the header.
    pub(super) header_values: &'static str,
    /// The probability that a nested object of this class is `abstract`.
    pub(super) abstract_probability: f64,
    pub(super) themes: &'static [Theme],
    pub(super) properties: &'static [Property],
    pub(super) children: &'static [&'static Kind],
}

#[derive(Debug)]
pub(super) struct Property {
    pub(super) keyword: &'static str,
    pub(super) values: &'static [Value],
    pub(super) themes: &'static [Theme],
}

#[derive(Debug)]
pub(super) enum Value {
    /// A small whole number, or a variable that holds one.
    Number,
    /// Like `Number`, but OGRE crashes if it is missing, so its variable must be set.
    RequiredNumber,
    OneOf(&'static [&'static str]),
}

const fn property(keyword: &'static str, values: &'static [Value]) -> Property {
    Property { keyword, values, themes: ANY_THEME }
}

impl Property {
    const fn only_in(self, themes: &'static [Theme]) -> Self {
        Self { themes, ..self }
    }
}

const NAMES: &[&str] = &["", "", "", "", "a", "a", "b", "ab", "0", "*", "*", "a*", "*b", "$x"];

pub(super) const OBJECT_NAMES: &[&str] = &["@A", "@B", "@C", "@D", "@E", "@F", "@G", "@H"];
pub(super) const SAMPLER_NAMES: &[&str] = &["@S", "@S", "@S", "@T"];
pub(super) const VERTEX_PROGRAM_NAMES: &[&str] = &["@V", "@V", "@W"];
pub(super) const FRAGMENT_PROGRAM_NAMES: &[&str] = &["@P"];

pub(super) const IMAGE_VARIABLE: &str = "$image";
pub(super) const IMAGES: &[&str] = &["@a.png", "@b.png", "@c.png"];
const IMAGE: Value = OneOf(&["@a.png", "@a.png", "@b.png", "@c.png", IMAGE_VARIABLE]);

/// The images that aliases can name. They differ from the other images, so an alias never gives a
/// unit the image that it already has. Such an alias would leave no trace in OGRE, so it would be
/// impossible to tell whether to read the image's options before or after it.
const ALIASED_IMAGE: Value = OneOf(&["@d.png", "@e.png"]);

/// In OGRE 14, an alias is a unit's name, or the index of an unnamed unit.
const ALIAS: Value = OneOf(&["a", "b", "0", "1"]);

const MIPMAPS: Value = OneOf(&["", "", "", "0", "3", "unlimited"]);
const OPTION: Value = OneOf(&["", "", "", "", "", "alpha", "gamma", "PF_R8G8B8"]);

const TEXTURE: Property = property("texture", &[IMAGE, MIPMAPS, OPTION]).only_in(SHARING);
const TYPED_TEXTURE: Property =
    property("texture", &[IMAGE, OneOf(&["1d", "2d", "3d", "cubic"]), MIPMAPS, OPTION])
        .only_in(SHARING);
const ANISOTROPY: Property = property("max_anisotropy", &[RequiredNumber]);
const FILTERING: Property = property("filtering", &[OneOf(&["none", "bilinear", "trilinear"])]);
const ADDRESSING: Property = property("tex_address_mode", &[OneOf(&["wrap", "clamp", "mirror"])]);
const SAMPLER_REF: Property = property("sampler_ref", &[OneOf(SAMPLER_NAMES)]).only_in(SHARING);
const PARAMETER: Property =
    property("param_named", &[OneOf(&["p", "q"]), OneOf(&["float"]), Number]);

const PLAIN: Kind = Kind {
    class: "",
    labels: NAMES,
    header_values: "",
    abstract_probability: 0.03,
    themes: ANY_THEME,
    properties: &[],
    children: &[],
};

pub(super) static MATERIAL: Kind = Kind {
    class: "material",
    properties: &[
        property("lod_values", &[Number]),
        property("set_texture_alias", &[ALIAS, ALIASED_IMAGE]).only_in(SHARING),
    ],
    children: &[&TECHNIQUE],
    ..PLAIN
};
pub(super) static TECHNIQUE: Kind = Kind {
    class: "technique",
    properties: &[property("lod_index", &[RequiredNumber])],
    children: &[&PASS],
    ..PLAIN
};
pub(super) static PASS: Kind = Kind {
    class: "pass",
    properties: &[
        property("max_lights", &[RequiredNumber]),
        property("point_size", &[RequiredNumber]),
        property("ambient", &[Number, Number, Number]),
    ],
    children: &[&TEXTURE_UNIT, &VERTEX_PROGRAM_REF, &FRAGMENT_PROGRAM_REF, &ABSTRACT_REF],
    ..PLAIN
};
pub(super) static TEXTURE_UNIT: Kind = Kind {
    class: "texture_unit",
    // The properties that affect other units are listed twice, so that they are chosen more often.
    properties: &[
        TEXTURE,
        TEXTURE,
        TYPED_TEXTURE,
        SAMPLER_REF,
        SAMPLER_REF,
        ANISOTROPY,
        FILTERING,
        ADDRESSING,
        property("anim_texture", &[IMAGE, IMAGE, OneOf(&["2.5"])]).only_in(SHARING),
        property("texture_alias", &[ALIAS]).only_in(SHARING),
        property("scroll", &[RequiredNumber, RequiredNumber]),
    ],
    ..PLAIN
};
/// A texture unit that sets options on the images that aliases name. No alias matches its name.
pub(super) static UNALIASED_UNIT: Kind = Kind {
    class: "texture_unit",
    labels: &["fixed"],
    properties: &[property("texture", &[ALIASED_IMAGE, MIPMAPS, OPTION])],
    ..PLAIN
};
pub(super) static SAMPLER: Kind =
    Kind { class: "sampler", properties: &[ANISOTROPY, FILTERING, ADDRESSING], ..PLAIN };

const PROGRAM: Kind = Kind {
    header_values: "glsl",
    properties: &[property("source", &[OneOf(&["a.glsl", "b.glsl"])])],
    children: &[&DEFAULT_PARAMS],
    ..PLAIN
};
pub(super) static VERTEX_PROGRAM: Kind = Kind { class: "vertex_program", ..PROGRAM };
pub(super) static FRAGMENT_PROGRAM: Kind = Kind { class: "fragment_program", ..PROGRAM };

/// The defaults for blocks of parameters, which are never `abstract`. OGRE reads such a block even
/// if it is abstract, but the reference output then lists neither its parameters nor a missing
/// program.
const PARAMETERS: Kind =
    Kind { abstract_probability: 0.0, themes: SHARING, properties: &[PARAMETER], ..PLAIN };
static DEFAULT_PARAMS: Kind = Kind { class: "default_params", labels: &[""], ..PARAMETERS };
static FRAGMENT_PROGRAM_REF: Kind =
    Kind { class: "fragment_program_ref", labels: FRAGMENT_PROGRAM_NAMES, ..PARAMETERS };
/// A reference to one of several programs, which a pass can switch between. It has no parameters,
/// because OGRE carries over the parameters that both shaders declare, and the compiler does not
/// open shaders.
static VERTEX_PROGRAM_REF: Kind = Kind {
    class: "vertex_program_ref",
    labels: VERTEX_PROGRAM_NAMES,
    properties: &[],
    ..PARAMETERS
};

/// The program at the start of the first file to load, in a project with the theme `Sharing`.
pub(super) const FIRST_PROGRAM: &str = "@First";
static ABSTRACT_REF: Kind = Kind {
    class: "vertex_program_ref",
    labels: &[FIRST_PROGRAM],
    abstract_probability: 1.0,
    properties: &[],
    ..PARAMETERS
};

pub(super) static PARTICLE_SYSTEM: Kind = Kind {
    class: "particle_system",
    properties: &[property("quota", &[Number]), property("particle_width", &[Number])],
    children: &[&EMITTER, &AFFECTOR],
    ..PLAIN
};
static EMITTER: Kind = Kind {
    class: "emitter",
    labels: &["Point", "Box"],
    properties: &[
        property("emission_rate", &[Number]),
        property("position", &[Number, Number, Number]),
    ],
    ..PLAIN
};
static AFFECTOR: Kind = Kind {
    class: "affector",
    labels: &["Scaler"],
    properties: &[property("rate", &[Number])],
    ..PLAIN
};
