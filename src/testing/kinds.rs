//! The classes that projects are made of, and what each can hold.
//!
//! Every pool of names is small, so that definitions and their uses meet.

use Value::{Number, OneOf, VitalNumber};

/// Stands for the project's prefix in a name that is shared across a resource group.
pub(super) const PREFIX_MARK: &str = "@";

/// What one project is about. The themes keep apart what cannot be compared with OGRE together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Theme {
    /// Faults in resolving. OGRE dies of some, and so would lose what other files share.
    Faults,
    /// Shared resources: images of several types, aliases, samplers and programs.
    Sharing,
}

const ANY_THEME: &[Theme] = &[Theme::Faults, Theme::Sharing];
const SHARING: &[Theme] = &[Theme::Sharing];

/// A class, with what its header and block can hold.
#[derive(Debug)]
pub(super) struct Kind {
    pub(super) class: &'static str,
    /// What follows the class when the object is nested.
    pub(super) labels: &'static [&'static str],
    /// What follows the name.
    pub(super) header_values: &'static str,
    /// How often it is `abstract` when it is nested.
    pub(super) abstract_share: f64,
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
    /// A small whole number, or a variable for one.
    Number,
    /// Like `Number`, but OGRE crashes if it is missing, so its variable must be set.
    VitalNumber,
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

/// An alias never gives a unit the image that it has already. Such an alias leaves no sign in
/// OGRE, so there is no telling whether to read the image's options before or after it.
const ALIASED_IMAGE: Value = OneOf(&["@d.png", "@e.png"]);

/// In 14 an alias is a unit's name, or the index of a unit that has none.
const ALIAS: Value = OneOf(&["a", "b", "0", "1"]);

const MIPMAPS: Value = OneOf(&["", "", "", "0", "3", "unlimited"]);
const OPTION: Value = OneOf(&["", "", "", "", "", "alpha", "gamma", "PF_R8G8B8"]);

const TEXTURE: Property = property("texture", &[IMAGE, MIPMAPS, OPTION]).only_in(SHARING);
const TYPED_TEXTURE: Property =
    property("texture", &[IMAGE, OneOf(&["1d", "2d", "3d", "cubic"]), MIPMAPS, OPTION])
        .only_in(SHARING);
const ANISOTROPY: Property = property("max_anisotropy", &[VitalNumber]);
const FILTERING: Property = property("filtering", &[OneOf(&["none", "bilinear", "trilinear"])]);
const ADDRESSING: Property = property("tex_address_mode", &[OneOf(&["wrap", "clamp", "mirror"])]);
const SAMPLER_REF: Property = property("sampler_ref", &[OneOf(SAMPLER_NAMES)]).only_in(SHARING);
const PARAMETER: Property =
    property("param_named", &[OneOf(&["p", "q"]), OneOf(&["float"]), Number]);

const PLAIN: Kind = Kind {
    class: "",
    labels: NAMES,
    header_values: "",
    abstract_share: 0.03,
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
    properties: &[property("lod_index", &[VitalNumber])],
    children: &[&PASS],
    ..PLAIN
};
pub(super) static PASS: Kind = Kind {
    class: "pass",
    properties: &[
        property("max_lights", &[VitalNumber]),
        property("point_size", &[VitalNumber]),
        property("ambient", &[Number, Number, Number]),
    ],
    children: &[&TEXTURE_UNIT, &VERTEX_PROGRAM_REF, &FRAGMENT_PROGRAM_REF, &ABSTRACT_REF],
    ..PLAIN
};
pub(super) static TEXTURE_UNIT: Kind = Kind {
    class: "texture_unit",
    // Those that reach beyond their unit are listed twice, to come up more often.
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
        property("scroll", &[VitalNumber, VitalNumber]),
    ],
    ..PLAIN
};
/// Gives options to the images that aliases name. No alias matches its own name.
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

/// OGRE reads these blocks even if they are `abstract`, but the reference then lists neither their
/// parameters nor a program that is missing.
const PARAMETERS: Kind =
    Kind { abstract_share: 0.0, themes: SHARING, properties: &[PARAMETER], ..PLAIN };
static DEFAULT_PARAMS: Kind = Kind { class: "default_params", labels: &[""], ..PARAMETERS };
static FRAGMENT_PROGRAM_REF: Kind =
    Kind { class: "fragment_program_ref", labels: FRAGMENT_PROGRAM_NAMES, ..PARAMETERS };
/// A pass can switch between these programs. They get no parameters, because OGRE carries over
/// those that both shaders declare, and the compiler opens no shader.
static VERTEX_PROGRAM_REF: Kind = Kind {
    class: "vertex_program_ref",
    labels: VERTEX_PROGRAM_NAMES,
    properties: &[],
    ..PARAMETERS
};

/// In a project about sharing, the file that loads first starts with this program.
pub(super) const FIRST_PROGRAM: &str = "@First";
static ABSTRACT_REF: Kind = Kind {
    class: "vertex_program_ref",
    labels: &[FIRST_PROGRAM],
    abstract_share: 1.0,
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
