//! `record!`, for structs with private fields and their accessors.

/// Declares a struct with private fields, and generates its getters, defaults and JSON. Writing
/// `with setters` after the name also generates setters.
macro_rules! record {
    ($($(#[$attribute:meta])* pub struct $name:ident $(with $setters:ident)? {
        $(
            $(#[doc = $doc:literal])* $(#[json($($json:tt)*)])?
            $field:ident: $type:tt $(= $default:expr)?;
        )*
    })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
        pub struct $name {$(
            $(#[doc = $doc])*
            $(#[cfg_attr(feature = "json", serde($($json)*))])?
            pub(crate) $field: storage!($type),
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: first!($($default,)? Default::default())),* }
            }
        }

        /// Shows only the fields that differ from their defaults.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let (mut fields, usual) = (f.debug_struct(stringify!($name)), Self::default());
                $(if self.$field != usual.$field {
                    fields.field(stringify!($field), &self.$field);
                })*
                fields.finish_non_exhaustive()
            }
        }

        cached!($name: Default { $($field: storage!($type)),* });

        impl $name {
            $(getter!($(#[doc = $doc])* $field: $type);)*
        }

        if_given! { [$($setters)?]
            pastey::paste! {
                impl $name {
                    $(setter! {
                        #[doc = concat!("Changes [`Self::", stringify!($field), "`].")]
                        $field, [<set_ $field>], [<$field _mut>]: $type
                    })*
                }
            }
        }
    )*};
}

/// Expands to its first argument. Callers pass an optional expression followed by a fallback.
macro_rules! first {
    ($first:expr $(, $fallback:expr)?) => {
        $first
    };
}

/// Expands to the Rust type that a field is stored as.
macro_rules! storage {
    ((rare $type:tt)) => { Rare<storage!($type)> };
    (str) => { smol_str::SmolStr };
    ([$item:tt]) => { Vec<storage!($item)> };
    ((Option<&$type:ty>)) => { Option<$type> };
    ((Option<str>)) => { Option<smol_str::SmolStr> };
    ((&$type:ty)) => { $type };
    (($type:ty)) => { $type };
    ({$type:ty}) => { $type };
    ($type:ty) => { $type };
}

/// Expands to the code after the brackets, or to nothing if the brackets are empty.
macro_rules! if_given {
    ([] $($code:tt)*) => {};
    ([$word:ident] $($code:tt)*) => { $($code)* };
}

/// Generates a field's getter, whose form depends on the field's type.
macro_rules! getter {
    ($(#[$doc:meta])* $field:ident: {$type:ty}) => {};
    ($(#[$doc:meta])* $field:ident: (rare $type:tt)) => { getter!($(#[$doc])* $field: $type); };
    ($(#[$doc:meta])* $field:ident: $type:tt) => {
        $(#[$doc])*
        pub fn $field(&self) -> getter_type!($type) {
            getter_value!(self.$field, $type)
        }
    };
}

/// Expands to the return type of a getter.
macro_rules! getter_type {
    (str) => { &str };
    (Link) => { &str };
    ((Option<str>)) => { Option<&str> };
    ((Option<Link>)) => { Option<&str> };
    ([str]) => { impl ExactSizeIterator<Item = &str> + Clone };
    ([Link]) => { impl ExactSizeIterator<Item = &str> + Clone };
    ([$item:tt]) => { &[storage!($item)] };
    ((&$type:ty)) => { &$type };
    ((Option<&$type:ty>)) => { Option<&$type> };
    ((Option<Box<$type:ty>>)) => { Option<&$type> };
    ($type:tt) => { storage!($type) };
}

/// Expands to the value that a getter returns.
macro_rules! getter_value {
    ($field:expr, str) => {
        &$field
    };
    ($field:expr, Link) => {
        &$field
    };
    ($field:expr, (Option<str>)) => {
        $field.as_deref()
    };
    ($field:expr, (Option<Link>)) => {
        $field.as_deref()
    };
    ($field:expr, [str]) => {
        $field.iter().map(|text| &**text)
    };
    ($field:expr, [Link]) => {
        $field.iter().map(|text| &**text)
    };
    ($field:expr, [$item:tt]) => {
        &$field
    };
    ($field:expr, (&$type:ty)) => {
        &$field
    };
    ($field:expr, (Option<&$type:ty>)) => {
        $field.as_ref()
    };
    ($field:expr, (Option<Box<$type:ty>>)) => {
        $field.as_deref()
    };
    ($field:expr, $type:tt) => {{
        let value: &storage!($type) = &$field;
        *value
    }};
}

/// Generates the methods that change a field. The input has the names of the field, the setter and
/// the mutable getter.
macro_rules! setter {
    (#[$doc:meta] $($name:ident),*: {$type:ty}) => {};
    (#[$doc:meta] $($name:ident),*: (rare $type:tt)) => { setter!(#[$doc] $($name),*: $type); };
    (#[$doc:meta] $($name:ident),*: Link) => { setter!(#[$doc] $($name),*: str); };
    (#[$doc:meta] $($name:ident),*: [Link]) => { setter!(#[$doc] $($name),*: [str]); };
    (#[$doc:meta] $($name:ident),*: (Option<Link>)) => {
        setter!(#[$doc] $($name),*: (Option<str>));
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: str) => {
        #[$doc]
        pub fn $set(&mut self, text: &str) {
            self.$field = text.into();
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: (Option<str>)) => {
        #[$doc]
        pub fn $set(&mut self, text: Option<&str>) {
            let field: &mut Option<_> = &mut self.$field;
            *field = text.map(Into::into);
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: [str]) => {
        #[$doc]
        pub fn $set(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
            let field: &mut Vec<_> = &mut self.$field;
            *field = texts.into_iter().map(|text| text.as_ref().into()).collect();
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: [$item:tt]) => {
        setter!(#[$doc] $field, $set, $edit: (&Vec<storage!($item)>));
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: (&$type:ty)) => {
        #[$doc]
        pub fn $edit(&mut self) -> &mut $type {
            &mut self.$field
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: (Option<&$type:ty>)) => {
        #[$doc]
        pub fn $edit(&mut self) -> Option<&mut $type> {
            self.$field.as_mut()
        }
        #[$doc]
        pub fn $set(&mut self, value: Option<$type>) {
            self.$field = value;
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: (Option<Box<$type:ty>>)) => {
        #[$doc]
        pub fn $edit(&mut self) -> Option<&mut $type> {
            self.$field.as_deref_mut()
        }
        #[$doc]
        pub fn $set(&mut self, value: Option<$type>) {
            self.$field = value.map(Box::new);
        }
    };
    (#[$doc:meta] $field:ident, $set:ident, $edit:ident: $type:tt) => {
        #[$doc]
        pub fn $set(&mut self, value: storage!($type)) {
            let field: &mut storage!($type) = &mut self.$field;
            *field = value;
        }
    };
}
