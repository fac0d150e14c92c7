//! The type and value of each spelling. The expected results are those of PyYAML 6.

use crate::base::data::Scalar;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{self, Flavor};

/// Each row is a value as written, and Python's type and `str()` for it.
fn check(rows: &[(&str, &str)]) {
    let syntax = Syntax::default();
    for (written, expected) in rows {
        let Ok(root) = yaml::parse_one(&format!("k: {written}\n"), Flavor::Marked(&syntax)) else {
            assert_eq!("error", *expected, "{written}");
            continue;
        };
        let value = root.to_value();
        let scalar = value.field("k").unwrap().scalar().unwrap();
        let python_type = match scalar {
            Scalar::Null => "NoneType",
            Scalar::Bool(_) => "bool",
            Scalar::Int(_) | Scalar::Big(_) => "int",
            Scalar::Float(_) => "float",
            Scalar::Text(_) | Scalar::Open(_) => "str",
            Scalar::Date(iso) if iso.contains('T') => "datetime",
            Scalar::Date(_) => "date",
        };
        assert_eq!(format!("{python_type} {scalar}"), *expected, "{written}");
    }
}

#[test]
fn null_and_booleans() {
    check(&[
        ("", "NoneType None"),
        ("~", "NoneType None"),
        ("null", "NoneType None"),
        ("Null", "NoneType None"),
        ("NULL", "NoneType None"),
        ("nULL", "str nULL"),
        ("None", "str None"),
        ("true", "bool True"),
        ("True", "bool True"),
        ("TRUE", "bool True"),
        ("tRUE", "str tRUE"),
        ("yes", "bool True"),
        ("Yes", "bool True"),
        ("YES", "bool True"),
        ("yEs", "str yEs"),
        ("on", "bool True"),
        ("On", "bool True"),
        ("ON", "bool True"),
        ("false", "bool False"),
        ("False", "bool False"),
        ("FALSE", "bool False"),
        ("no", "bool False"),
        ("No", "bool False"),
        ("NO", "bool False"),
        ("off", "bool False"),
        ("Off", "bool False"),
        ("OFF", "bool False"),
        ("y", "str y"),
        ("n", "str n"),
    ]);
}

#[test]
fn integers() {
    check(&[
        ("0", "int 0"),
        ("-0", "int 0"),
        ("+7", "int 7"),
        ("-12", "int -12"),
        ("1_000", "int 1000"),
        ("1_", "int 1"),
        ("_1", "str _1"),
        ("0644", "int 420"),
        ("-010", "int -8"),
        ("0_7", "int 7"),
        ("089", "str 089"),
        ("0o644", "str 0o644"),
        ("0x1F", "int 31"),
        ("-0x1f", "int -31"),
        ("0X1F", "str 0X1F"),
        ("0xG", "str 0xG"),
        ("0x", "str 0x"),
        ("0b101", "int 5"),
        ("0b2", "str 0b2"),
        ("9223372036854775807", "int 9223372036854775807"),
        ("9223372036854775808", "int 9223372036854775808"),
        ("-9223372036854775808", "int -9223372036854775808"),
        ("-9223372036854775809", "int -9223372036854775809"),
        ("0xFFFFFFFFFFFFFFFFF", "int 295147905179352825855"),
        ("12a", "str 12a"),
        ("--1", "str --1"),
        ("+", "str +"),
    ]);
}

#[test]
fn numbers_in_base_sixty() {
    check(&[
        ("22:22", "int 1342"),
        ("1:30:00", "int 5400"),
        ("-1:30", "int -90"),
        ("1:5", "int 65"),
        ("1_0:30", "int 630"),
        ("1:59", "int 119"),
        ("1:60", "str 1:60"),
        ("1:030", "str 1:030"),
        ("8080:80", "str 8080:80"),
        ("08:30", "str 08:30"),
        ("0:30", "str 0:30"),
        ("1:+5", "str 1:+5"),
        ("1:30.5", "float 90.5"),
        ("0:30.5", "float 30.5"),
        ("-1:00:00.25", "float -3600.25"),
        ("1:60.5", "str 1:60.5"),
        ("1:30.5e+1", "str 1:30.5e+1"),
    ]);
}

#[test]
fn floats() {
    check(&[
        ("1.10", "float 1.1"),
        (".5", "float 0.5"),
        ("5.", "float 5.0"),
        ("-0.0", "float -0.0"),
        ("+1.5", "float 1.5"),
        ("01.5", "float 1.5"),
        ("1_0.5", "float 10.5"),
        ("1.0e+3", "float 1000.0"),
        ("1.5E-7", "float 1.5e-07"),
        ("1.0e+16", "float 1e+16"),
        ("1e3", "str 1e3"),
        ("1e+3", "str 1e+3"),
        ("1.0e3", "str 1.0e3"),
        ("1.0e+", "str 1.0e+"),
        ("-.5", "str -.5"),
        ("+.5", "str +.5"),
        (".", "str ."),
        ("1.2.3", "str 1.2.3"),
        ("10.0.0.1", "str 10.0.0.1"),
        (".inf", "float inf"),
        ("-.Inf", "float -inf"),
        ("+.INF", "float inf"),
        (".iNF", "str .iNF"),
        ("inf", "str inf"),
        (".nan", "float nan"),
        (".NaN", "float nan"),
        ("-.nan", "str -.nan"),
    ]);
}

#[test]
fn dates() {
    check(&[
        ("2024-03-01", "date 2024-03-01"),
        ("2024-3-1", "str 2024-3-1"),
        ("24-03-01", "str 24-03-01"),
        ("2024-03-01x", "str 2024-03-01x"),
        ("2024-02-29", "date 2024-02-29"),
        ("2023-02-29", "error"),
        ("1900-02-29", "error"),
        ("2000-02-29", "date 2000-02-29"),
        ("2024-04-31", "error"),
        ("2024-13-01", "error"),
        ("0000-01-01", "error"),
        ("2024-03-01T10:20:30", "datetime 2024-03-01 10:20:30"),
        ("2024-3-1t1:20:30", "datetime 2024-03-01 01:20:30"),
        ("2024-03-01  10:20:30", "datetime 2024-03-01 10:20:30"),
        ("2024-03-01T10:20", "str 2024-03-01T10:20"),
        ("2024-03-01T24:00:00", "error"),
        ("2024-03-01T10:20:60", "error"),
        ("2024-03-01T10:20:30Z", "datetime 2024-03-01 10:20:30+00:00"),
        ("2024-03-01T10:20:30 -5", "datetime 2024-03-01 10:20:30-05:00"),
        ("2024-03-01T10:20:30+05:30", "datetime 2024-03-01 10:20:30+05:30"),
        ("2024-03-01T10:20:30-00:00", "datetime 2024-03-01 10:20:30+00:00"),
        ("2024-03-01T10:20:30+0530", "str 2024-03-01T10:20:30+0530"),
        ("2024-03-01T10:20:30.5", "datetime 2024-03-01 10:20:30.500000"),
        ("2024-03-01T10:20:30.000", "datetime 2024-03-01 10:20:30"),
        ("2024-03-01T10:20:30.1234567", "datetime 2024-03-01 10:20:30.123456"),
    ]);
}

#[test]
fn text_that_needs_quotes() {
    check(&[
        ("=", "error"),
        ("<<", "error"),
        ("'='", "str ="),
        ("'<<'", "str <<"),
        ("==", "str =="),
        ("'0644'", "str 0644"),
        ("\"yes\"", "str yes"),
        ("''", "str "),
    ]);
}

#[test]
fn tags() {
    check(&[
        ("!!str 0644", "str 0644"),
        ("!!str yes", "str yes"),
        ("!!int '12'", "int 12"),
        ("!!int 0x1F", "int 31"),
        ("!!int x", "error"),
        ("!!int 1.5", "error"),
        ("!!float 1", "float 1.0"),
        ("!!float 1e3", "float 1000.0"),
        ("!!float .inf", "float inf"),
        ("!!float x", "error"),
        ("!!bool yEs", "bool True"),
        ("!!bool 1", "error"),
        ("!!null x", "NoneType None"),
        ("!!timestamp '2024-03-01'", "date 2024-03-01"),
        ("!!timestamp x", "error"),
        ("!!other x", "error"),
    ]);
}
