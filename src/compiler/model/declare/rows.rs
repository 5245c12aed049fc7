//! `model!`, for records that have a dictionary.

use crate::base::dialect::Dialects;
use crate::compiler::dictionary::Parameter;

/// An object that contains, or may contain, a part with its own rows. Every object also holds
/// itself as a part.
pub(crate) trait Holds<Part> {
    const ALWAYS: bool;
    fn part(&self) -> Option<&Part>;
    fn part_mut(&mut self) -> Option<&mut Part>;
}

/// The rows of a part, for use in the dictionary of `T`.
pub(crate) trait Rows<T: 'static> {
    /// Whether the rows accept any text by default.
    const LOOSE: bool;
    /// The dialects that have the rows by default.
    const DIALECTS: Dialects;
    const ROWS: &'static [Parameter<T>];
}

/// Declares a record together with its dictionary. The declaration has these sections, in this
/// order, and the table says what each entry of a section generates:
///
/// | Section | Field | Row |
/// |---|---|---|
/// | `header` | yes | no |
/// | `properties` | yes | yes |
/// | `rows` | no | yes |
/// | `includes` | a part, which is a `model!` too | all of that part's |
/// | `data` | yes | no |
///
/// Writing `loose` after the class makes every row loose by default. Writing `in NEXT` after the
/// parentheses makes every row `only(NEXT)` by default. `with setters` works as in `record!`.
macro_rules! model {
    ($($(#[$attribute:meta])*
    pub struct $name:ident($class:literal $(, $loose:ident)?) $(in $dialects:ident)?
    $(with $setters:ident)? {
        $(header { $($header:tt)* })?
        properties {$(
            $(#[doc = $doc:literal])+ $(#[json($($json:tt)*)])?
            $field:ident: $type:tt $(= $default:expr)?
            $(, read: $read:expr)? $(, write: $write:expr)?
            $(, clear: $clear:expr)? $(, shape: $shape:expr)?
            $(=> $($modifier:ident $arguments:tt)*)?;
        )*}
        $(rows {$(
            $(#[doc = $row_doc:literal])+
            $keyword:ident, read: $row_read:expr, write: $row_write:expr
            $(, clear: $row_clear:expr)?, shape: $row_shape:expr
            $(=> $($row_modifier:ident $row_arguments:tt)*)?;
        )*})?
        $(includes {$(
            #[doc = $part_doc:literal] #[json($($part_json:tt)*)] $part:ident: $part_type:tt;
        )*})?
        $(data { $($data:tt)* })?
    })*) => {$(
        record! {
            $(#[$attribute])*
            pub struct $name $(with $setters)? {
                $($($header)*)?
                $($(#[doc = $doc])+ $(#[json($($json)*)])? $field: $type $(= $default)?;)*
                $($(#[doc = $part_doc] #[json($($part_json)*)] $part: $part_type;)*)?
                $($($data)*)?
            }
        }
        holds!($name, $name, true, |object| Some(object), Some(object));
        $($(holds!($name, $part: $part_type);)*)?

        const _: () = {
            use $crate::base::dialect;
            use $crate::compiler::dictionary::{Dictionary, Parameter};
            use $crate::compiler::model::declare::{Holds, Rows};

            impl<T: Holds<$name> + 'static> Rows<T> for $name {
                const LOOSE: bool = first!($(!stringify!($loose).is_empty(),)? false);
                const DIALECTS: dialect::Dialects =
                    first!($(dialect::$dialects,)? dialect::EVERY_DIALECT);
                const ROWS: &'static [Parameter<T>] = &[
                    $(row! {
                        $name, $field, concat!($($doc),+),
                        read: first!($($read,)? |object, args| args.assign(&mut object.$field)),
                        write: first!($($write,)? |object, lines| _ = lines.put(&object.$field)),
                        clear: first!(
                            $($clear,)?
                            |object, _| object.$field = first!($($default,)? Default::default())
                        ),
                        links: links!($field: $type),
                        shape: first!(
                            $($shape,)?
                            <storage!($type) as $crate::compiler::dictionary::field::Field>::SHAPE
                        )
                    }$($(.$modifier $arguments)*)?,)*
                    $($(row! {
                        $name, $keyword, concat!($($row_doc),+),
                        read: $row_read,
                        write: $row_write,
                        clear: first!($($row_clear,)? |_, _| ()),
                        links: |_| &[],
                        shape: $row_shape
                    }$($(.$row_modifier $row_arguments)*)?,)*)?
                ];
            }

            impl $crate::Properties for $name {
                fn dictionary() -> &'static Dictionary<Self> {
                    static DICTIONARY: Dictionary<$name> = Dictionary::including(
                        $class,
                        <$name as Rows<$name>>::ROWS,
                        &[$($(<part!($part_type) as Rows<$name>>::ROWS),*)?],
                    );
                    &DICTIONARY
                }
            }
        };
    )*};
}

/// Builds one row of `$model`, for the dictionary of any `T` that holds a `$model` as a part.
macro_rules! row {
    (
        $model:ident, $keyword:ident, $doc:expr,
        read: $read:expr, write: $write:expr, clear: $clear:expr, links: $links:expr,
        shape: $shape:expr
    ) => {{
        use $crate::compiler::dictionary::args::{Args, Step};
        use $crate::compiler::dictionary::lines::Lines;
        use $crate::compiler::dictionary::{Access, Link, Parameter};

        // The function types are spelt out here so that a row's closures need no type annotations.
        let access = Access::<T>::Functions {
            shape: $shape,
            applies: if T::ALWAYS { None } else { Some(|object| object.part().is_some()) },
            read: |object, args| {
                let read: fn(&mut $model, &mut Args<'_>) -> Step = $read;
                object.part_mut().map_or(Ok(()), |part| read(part, args))
            },
            write: |object, lines| {
                let write: fn(&$model, &mut Lines) = $write;
                if let Some(part) = object.part() {
                    write(part, lines);
                }
            },
            clear: |object, keyword| {
                let clear: fn(&mut $model, &str) = $clear;
                if let Some(part) = object.part_mut() {
                    clear(part, keyword);
                }
            },
            links: |object| {
                let links: fn(&$model) -> &[Link] = $links;
                object.part().map_or(&[], links)
            },
        };
        Parameter::with_access(stringify!($keyword), $doc, access)
            .loose(<$model as Rows<T>>::LOOSE)
            .only(<$model as Rows<T>>::DIALECTS)
    }};
}

/// Expands to a function that returns the names in a field, if the field holds nothing but names.
macro_rules! links {
    ($field:ident: (rare $type:tt)) => {
        links!($field: $type)
    };
    ($field:ident: Link) => {
        |object| std::slice::from_ref(&object.$field)
    };
    ($field:ident: (Option<Link>)) => {
        |object| object.$field.as_slice()
    };
    ($field:ident: [Link]) => {
        |object| &object.$field
    };
    ($field:ident: $other:tt) => {
        |_| &[]
    };
}

/// Implements [`Holds`].
macro_rules! holds {
    ($holder:ty, $field:ident: (&$part:ty)) => {
        holds!($holder, $part, true, |holder| Some(&holder.$field), Some(&mut holder.$field));
    };
    ($holder:ty, $field:ident: (Option<&$part:ty>)) => {
        holds!($holder, $part, false, |holder| holder.$field.as_ref(), holder.$field.as_mut());
    };
    ($holder:ty, $field:ident: {Transient<$part:ty>}) => {
        holds!($holder, $part, true, |holder| Some(&holder.$field.0), Some(&mut holder.$field.0));
    };
    ($holder:ty, $part:ty, $always:literal, |$this:ident| $get:expr, $get_mut:expr) => {
        impl $crate::compiler::model::declare::Holds<$part> for $holder {
            const ALWAYS: bool = $always;

            fn part(&self) -> Option<&$part> {
                let $this = self;
                $get
            }

            fn part_mut(&mut self) -> Option<&mut $part> {
                let $this = self;
                $get_mut
            }
        }
    };
}

/// Extracts the type of a part from the type of its field.
macro_rules! part {
    ((&$part:ty)) => {
        $part
    };
    ((Option<&$part:ty>)) => {
        $part
    };
    ({Transient<$part:ty>}) => {
        $part
    };
}
