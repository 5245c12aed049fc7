//! Values and strings as OGRE reads and writes them.

use ogre_script::model::{Angle, Colour};
use ogre_script::text::*;
use pretty_assertions::assert_eq;

#[test]
fn a_real_is_its_longest_numeric_prefix() {
    let cases = [
        ("0.5f", Some(0.5)),
        ("3;", Some(3.0)),
        ("0,5", Some(0.0)),
        (" +.25", Some(0.25)),
        ("1e2x", Some(100.0)),
        ("1e", Some(1.0)),
        ("-0x1.8p1", Some(-3.0)),
        ("0x", Some(0.0)),
        ("inf", Some(f32::INFINITY)),
        ("", None),
        ("-", None),
        ("one", None),
    ];
    for (text, expected) in cases {
        assert_eq!(parse::<f32>(text), expected, "{text:?}");
    }
    assert_eq!([is_number("1.5"), is_number("1.5f")], [true, false]);
}

#[test]
fn an_integer_takes_hexadecimal_and_octal_and_wraps() {
    let cases = [
        ("0x1F", Some(31)),
        ("010", Some(8)),
        ("09", Some(0)),
        ("2.9", Some(2)),
        ("-1", Some(u32::MAX)),
        ("4294967297", Some(1)),
        ("99999999999999999999999", Some(u32::MAX)),
        ("x", None),
    ];
    for (text, expected) in cases {
        assert_eq!(parse::<u32>(text), expected, "{text:?}");
    }
    assert_eq!(
        (parse::<i32>("-12"), parse::<i64>("-99999999999999999999")),
        (Some(-12), Some(i64::MIN))
    );
}

#[test]
fn a_boolean_goes_by_its_first_letters() {
    assert_eq!(
        ["TRUE", "yes!", "1.5", "online", "Off", "none", "0", "maybe"].map(parse::<bool>),
        [
            Some(true),
            Some(true),
            Some(true),
            Some(true),
            Some(false),
            Some(false),
            Some(false),
            None
        ]
    );
}

#[test]
fn compound_values_need_exactly_their_numbers() {
    assert_eq!(parse::<[f32; 2]>("1\t2"), Some([1.0, 2.0]));
    assert_eq!((parse::<[f32; 3]>("1 2"), parse::<[f32; 3]>("1 2 3 4")), (None, None));
    assert_eq!(parse::<Colour>("1 0 0 0.5"), Some(Colour::new(1.0, 0.0, 0.0, 0.5)));
    assert_eq!(parse::<Quaternion>("1 0 0 0"), Some(Quaternion::default()));
    assert_eq!(parse::<Angle>("180").map(Angle::radians), Some(std::f32::consts::PI));
    assert_eq!(parse::<[[f32; 3]; 3]>("1 2 3 4 5 6 7 8 9").unwrap()[1], [4.0, 5.0, 6.0]);
    assert_eq!(parse::<Vec<String>>(" a  b\n"), Some(vec!["a".to_owned(), "b".to_owned()]));
}

#[test]
fn reals_are_written_with_six_significant_digits() {
    let written =
        [0.0, -1.5, 100_000.0, 1_000_000.0, 999_999.5, 0.0001, 0.000_012_345_678, 1e100, f64::NAN]
            .map(|value| format(&value));
    assert_eq!(
        written,
        ["0", "-1.5", "100000", "1e+06", "1e+06", "0.0001", "1.23457e-05", "1e+100", "nan"]
    );
    assert_eq!(format(&Colour::BLACK), "0 0 0 1");
    assert_eq!(format(&[[1.0, 0.0, 0.0, 0.5]; 4]).split(' ').count(), 16);
    assert_eq!((format(&true), format(&-3)), ("true".to_owned(), "-3".to_owned()));
}

#[test]
fn wildcards_backtrack_only_as_far_as_ogres() {
    let cases = [
        ("*", "", true),
        ("a*", "a", true),
        ("a*c", "abc", true),
        ("*b*", "abc", true),
        ("*ab", "aab", true),
        ("*end", "end_end", false),
        ("a*c", "ab", false),
        ("A*", "abc", false),
        ("", "a", false),
    ];
    for (pattern, name, expected) in cases {
        assert_eq!(wildcard_match(pattern, name), expected, "{pattern} {name}");
    }
}

#[test]
fn paths_split_at_either_slash() {
    let parts = split_path("a.b/c\\readme");
    assert_eq!((parts.folder(), parts.file_name(), parts.extension()), ("a.b/c\\", "readme", None));
    assert_eq!([standardise_path(""), standardise_path("a/")], ["", "a/"]);
    assert_eq!(split_quoted("a\"b c\" \"\" \"open").collect::<Vec<_>>(), ["a", "b c", "", "open"]);
}
