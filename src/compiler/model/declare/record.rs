//! `record!`, for structs with private fields and their accessors.

/// A struct with private fields, their accessors and defaults, and its JSON.
macro_rules! record {
    ($($(#[$attribute:meta])* pub struct $name:ident {
        $(
            $(#[doc = $doc:literal])* $(#[json($($json:tt)*)])?
            $field:ident: $type:tt $(= $default:expr)?;
        )*
    })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
        pub struct $name {$(
            $(#[doc = $doc])*
            $(#[cfg_attr(feature = "json", serde($($json)*))])?
            pub(crate) $field: storage!($type),
        )*}

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self { $($field: first!($($default,)? Default::default())),* }
            }
        }

        pastey::paste! {
            impl $name {
                $(accessors! {
                    $type, $field, [<set_ $field>], [<$field _mut>],
                    [$($doc)*], concat!("Changes [`Self::", stringify!($field), "`].")
                })*
            }
        }
    )*};
}

/// What was given, or else the fallback.
macro_rules! first {
    ($first:expr $(, $fallback:expr)?) => {
        $first
    };
}

/// The Rust type that a field is stored as.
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

/// A field's accessors. It takes the type, the names of the getter, the setter and the mutable
/// getter, the field's doc, and the doc for the two that change it.
macro_rules! accessors {
    ({$type:ty}, $($rest:tt)*) => {};
    ((rare $type:tt), $($rest:tt)*) => { accessors!($type, $($rest)*); };
    (Link, $($rest:tt)*) => { accessors!(str, $($rest)*); };
    ([Link], $($rest:tt)*) => { accessors!([str], $($rest)*); };
    ((Option<Link>), $($rest:tt)*) => { accessors!((Option<str>), $($rest)*); };
    (str, $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> &str {
            &self.$get
        }
        #[doc = $changes]
        pub fn $set(&mut self, text: &str) {
            self.$get = text.into();
        }
    };
    ((Option<str>), $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> Option<&str> {
            self.$get.as_deref()
        }
        #[doc = $changes]
        pub fn $set(&mut self, text: Option<&str>) {
            let field: &mut Option<_> = &mut self.$get;
            *field = text.map(Into::into);
        }
    };
    ([str], $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
            self.$get.iter().map(|text| &**text)
        }
        #[doc = $changes]
        pub fn $set(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
            let field: &mut Vec<_> = &mut self.$get;
            *field = texts.into_iter().map(|text| text.as_ref().into()).collect();
        }
    };
    ([$item:tt], $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> &[storage!($item)] {
            &self.$get
        }
        #[doc = $changes]
        pub fn $edit(&mut self) -> &mut Vec<storage!($item)> {
            &mut self.$get
        }
    };
    ((&$type:ty), $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> &$type {
            &self.$get
        }
        #[doc = $changes]
        pub fn $edit(&mut self) -> &mut $type {
            &mut self.$get
        }
    };
    ((Option<&$type:ty>), $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> Option<&$type> {
            self.$get.as_ref()
        }
        #[doc = $changes]
        pub fn $edit(&mut self) -> Option<&mut $type> {
            self.$get.as_mut()
        }
        #[doc = $changes]
        pub fn $set(&mut self, value: Option<$type>) {
            self.$get = value;
        }
    };
    ((Option<Box<$type:ty>>), $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> Option<&$type> {
            self.$get.as_deref()
        }
        #[doc = $changes]
        pub fn $edit(&mut self) -> Option<&mut $type> {
            self.$get.as_deref_mut()
        }
        #[doc = $changes]
        pub fn $set(&mut self, value: Option<$type>) {
            self.$get = value.map(Box::new);
        }
    };
    ($type:tt, $get:ident, $set:ident, $edit:ident,
        [$($doc:literal)*], $changes:expr) => {
        $(#[doc = $doc])*
        pub fn $get(&self) -> storage!($type) {
            let field: &storage!($type) = &self.$get;
            *field
        }
        #[doc = $changes]
        pub fn $set(&mut self, value: storage!($type)) {
            let field: &mut storage!($type) = &mut self.$get;
            *field = value;
        }
    };
}
