//! The diagnostic codes and their default severities. A dialect or the caller can override a
//! severity.

use super::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
}

impl Code {
    /// Returns this code as an error if `ogre_reports_it` is true, and as a warning otherwise. Use
    /// it for a problem that only some dialects report.
    pub(crate) fn error_if(self, ogre_reports_it: bool) -> Self {
        Self { severity: if ogre_reports_it { Severity::Error } else { Severity::Warning }, ..self }
    }

    pub(crate) fn as_warning(self) -> Self {
        self.error_if(false)
    }
}

macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal;)*) => {
        $(pub(crate) const $constant: Code = Code { name: $name, severity: Severity::$severity };)*
        pub(super) const ALL: &[Code] = &[$($constant),*];
    };
}

codes! {
    // Files
    UNREADABLE_FILE = Error "unreadable-file";
    NOT_A_SCRIPT = Error "not-a-script";
    BYTE_ORDER_MARK = Warning "byte-order-mark";
    UNDECODABLE_TEXT = Warning "undecodable-text";
    LIMIT_EXCEEDED = Error "limit-exceeded";
    TOO_MANY_DIAGNOSTICS = Warning "too-many-diagnostics";
    UNUSED_ALLOW = Warning "unused-allow";
    INVALID_SETTING = Error "invalid-setting";

    // Syntax
    UNCLOSED_BRACE = Error "unclosed-brace";
    UNMATCHED_BRACE = Error "unmatched-brace";
    GLUED_BRACE = Error "glued-brace";
    UNCLOSED_QUOTE = Error "unclosed-quote";
    UNCLOSED_COMMENT = Warning "unclosed-comment";
    MALFORMED_IMPORT = Error "malformed-import";
    MALFORMED_SET = Error "malformed-set";
    MISSING_BASE = Error "missing-base";
    IGNORED_TEXT = Warning "ignored-text";
    INVALID_JSON = Error "invalid-json";
    MERGE_CONFLICT = Warning "merge-conflict";
    TEMPLATE_PLACEHOLDER = Error "template-placeholder";

    // Objects and properties
    UNKNOWN_CLASS = Error "unknown-class";
    OTHER_DIALECT = Warning "other-dialect";
    MISSING_CLASS = Error "missing-class";
    MISSING_VALUE = Error "missing-value";
    UNQUOTED_VALUE = Warning "unquoted-value";
    GLUED_COLON = Warning "glued-colon";
    TOP_LEVEL_STRAY = Warning "top-level-stray";

    // Imports
    IMPORT_NOT_FOUND = Error "import-not-found";
    IMPORT_TARGET_NOT_FOUND = Error "import-target-not-found";
    IMPORT_CYCLE = Error "import-cycle";
    AMBIGUOUS_FILE = Warning "ambiguous-file";

    // Inheritance
    BASE_NOT_FOUND = Error "base-not-found";
    DUPLICATE_OVERRIDE = Error "duplicate-override";
    BASE_OF_OTHER_CLASS = Warning "base-of-other-class";
    BASE_DEFINED_LATER = Warning "base-defined-later";
    INHERITANCE_CYCLE = Warning "inheritance-cycle";
    UNMATCHED_WILDCARD = Warning "unmatched-wildcard";
    DIALECT_PAIRING = Warning "dialect-pairing";

    // Variables
    UNDEFINED_VARIABLE = Error "undefined-variable";
    VARIABLE_CYCLE = Error "variable-cycle";
    INVALID_VARIABLE_VALUE = Error "invalid-variable-value";
    REPEATED_GLOBAL = Warning "repeated-global";
    UNEXPANDED_VARIABLE = Warning "unexpanded-variable";

    // Translation
    MISSING_NAME = Error "missing-name";
    MISPLACED_OBJECT = Error "misplaced-object";
    UNKNOWN_PROPERTY = Error "unknown-property";
    INVALID_VALUE = Error "invalid-value";
    TOO_MANY_VALUES = Error "too-many-values";
    DEPRECATED = Warning "deprecated";
    MISREAD_NUMBER = Warning "misread-number";
    IGNORED_VALUE = Warning "ignored-value";
    OVERRIDDEN_SETTING = Warning "overridden-setting";
    DROPPED_DEFINITION = Warning "dropped-definition";
    DUPLICATE_DEFINITION = Error "duplicate-definition";
    UNDEFINED_REFERENCE = Error "undefined-reference";
    TEXTURE_REDECLARED = Error "texture-redeclared";

    // Checks across a group
    MISSING_FILE = Error "missing-file";
    UNPORTABLE_NAME = Warning "unportable-name";
    OTHER_GROUP = Warning "other-group";
    UNUSABLE_MESH = Error "unusable-mesh";
    FLAWED_MESH = Warning "flawed-mesh";
    UNUSABLE_SCENE = Error "unusable-scene";
    MISSING_GLYPH = Warning "missing-glyph";
    OVERSIZED_FONT = Warning "oversized-font";
    DELEGATE_CYCLE = Error "delegate-cycle";
    LOAD_ORDER = Warning "load-order";
    UNKNOWN_UNIFORM = Warning "unknown-uniform";
    MISSING_ENTRY_POINT = Warning "missing-entry-point";
    MISREAD_SHADER = Error "misread-shader";
    INVALID_SHADER = Error "invalid-shader";
    UNPORTABLE_SHADER = Warning "unportable-shader";
    UNLINKED_STAGES = Error "unlinked-stages";
    SAMPLER_CONFLICT = Warning "sampler-conflict";
    UNMATCHED_ALIAS = Warning "unmatched-alias";
    OPEN_CHANNEL = Warning "open-channel";
    UNWRITTEN_TEXTURE = Error "unwritten-texture";
    MISSING_COORDINATES = Error "missing-coordinates";
    NO_SUPPORTED_TECHNIQUE = Warning "no-supported-technique";
    NO_FIXED_FUNCTION = Warning "no-fixed-function";

    // Writing
    INEXPRESSIBLE = Warning "inexpressible";

    // Changing scripts
    REFUSED_EDIT = Warning "refused-edit";
    CHANGED_RESULT = Warning "changed-result";
    OLD_NAME = Warning "old-name";

    // Packing
    UNPACKABLE_FILE = Error "unpackable-file";

    // Exporting
    LOST_SETTING = Warning "lost-setting";
    UNUSABLE_IMAGE = Warning "unusable-image";
    UNMATCHED_MATERIAL = Warning "unmatched-material";
    UNCONVERTED_SCRIPT = Error "unconverted-script";
    RAISED_VERSION = Warning "raised-version";
}
