//! Defines `model!`, which declares a record together with its dictionary.

/// Declares a record and its dictionary. The declaration has these sections, in this order:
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
        $($(holds!($name, $part: $part_type);)*)?

        const _: () = {
            use $crate::base::dialect;
            use $crate::compiler::dictionary::Parameter;

            impl $crate::compiler::model::declare::Rows for $name {
                const LOOSE: bool = first!($(!stringify!($loose).is_empty(),)? false);
                const DIALECTS: dialect::Dialects =
                    first!($(dialect::$dialects,)? dialect::EVERY_DIALECT);
                const ROWS: &'static [Parameter<Self>] = &[
                    $(row! {
                        $field, concat!($($doc),+),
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
                        $keyword, concat!($($row_doc),+),
                        read: $row_read,
                        write: $row_write,
                        clear: first!($($row_clear,)? |_, _| ()),
                        links: None,
                        shape: $row_shape
                    }$($(.$row_modifier $row_arguments)*)?,)*)?
                ];
            }
        };
        dictionary!(
            $name, $class, <$name as $crate::compiler::model::declare::Rows>::ROWS
            $($(, part!($part_type))*)?
        );
    )*};
}

/// Implements `Properties` for a type, given its class, its own rows and the types of its parts.
macro_rules! dictionary {
    ($name:ident, $class:literal, $own:expr $(, $part:ty)*) => {
        impl $crate::Properties for $name {
            fn dictionary() -> &'static $crate::compiler::dictionary::Dictionary<Self> {
                use $crate::compiler::dictionary::{Dictionary, Parameter};
                use $crate::compiler::model::declare;

                const OWN: &[Parameter<$name>] = $own;
                const COUNT: usize = OWN.len() $(+ <$part as declare::Rows>::ROWS.len())*;
                static ROWS: [Parameter<$name>; COUNT] =
                    declare::Table::new(OWN)$(.with_part::<$part>())*.rows;
                static DICTIONARY: Dictionary<$name> = Dictionary::new($class, &ROWS);
                &DICTIONARY
            }
        }
    };
}

/// One row of the type whose `Rows` are being implemented.
macro_rules! row {
    (
        $keyword:ident, $doc:expr,
        read: $read:expr, write: $write:expr, clear: $clear:expr, links: $links:expr,
        shape: $shape:expr
    ) => {
        Parameter {
            declaration: $crate::compiler::dictionary::Declaration::new(
                stringify!($keyword),
                $doc,
                $shape,
            ),
            access: $crate::compiler::dictionary::Access::<Self>::Functions {
                applies: None,
                read: $read,
                write: $write,
                clear: $clear,
                links: $links,
            },
        }
        .loose(Self::LOOSE)
        .only(Self::DIALECTS)
    };
}

/// A function that returns the names in a field, if the field consists of names alone.
macro_rules! links {
    ($field:ident: (rare $type:tt)) => {
        links!($field: $type)
    };
    ($field:ident: Link) => {
        Some(|object| std::slice::from_ref(&object.$field))
    };
    ($field:ident: (Option<Link>)) => {
        Some(|object| object.$field.as_slice())
    };
    ($field:ident: [Link]) => {
        Some(|object| &object.$field)
    };
    ($field:ident: $other:tt) => {
        None
    };
}

/// Implements `Holds` for a type and one of its fields.
macro_rules! holds {
    ($holder:ty, $field:ident: (&$part:ty)) => {
        holds!($holder, $part, |holder| Some(&holder.$field), Some(&mut holder.$field));
    };
    ($holder:ty, $field:ident: (Option<&$part:ty>)) => {
        holds!($holder, $part, |holder| holder.$field.as_ref(), holder.$field.as_mut());
    };
    ($holder:ty, $field:ident: {Transient<$part:ty>}) => {
        holds!($holder, $part, |holder| Some(&holder.$field.0), Some(&mut holder.$field.0));
    };
    ($holder:ty, $part:ty, |$object:ident| $get:expr, $get_mut:expr) => {
        impl $crate::compiler::model::declare::Holds<$part> for $holder {
            fn part(&self) -> Option<&$part> {
                let $object = self;
                $get
            }

            fn part_mut(&mut self) -> Option<&mut $part> {
                let $object = self;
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
