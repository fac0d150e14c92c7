//! What the emitter writes, and that it is read back as the same data.

use super::{Emitter, JSON, Literal, YAML};
use crate::base::data::Value;
use crate::syntax::yaml::{self, Flavor};

#[derive(Clone, Copy, Debug)]
enum Form {
    Block,
    /// Block style with four spaces, indented lists and CRLF.
    Wide,
    /// Block style, with scalars spelled as in the source.
    Spelled,
    Flow,
    Spread,
    Json,
}

/// Writes the data of `source`, and checks that the text is read back as that data.
fn write(form: Form, source: &str) -> String {
    let read = |text: &str| {
        yaml::parse_one(text, Flavor::Plain).unwrap_or_else(|_| panic!("{form:?}: {text:?}"))
    };
    let literal = Literal::of(&read(source), source);
    let value: &Value = &literal.value;
    let text = match form {
        Form::Block => YAML.block(value, 0),
        Form::Wide => {
            Emitter { indent: 4, list_indent: 2, line_end: "\r\n", ..YAML }.block(value, 0)
        }
        Form::Spelled => Emitter { spellings: &literal.spellings, ..YAML }.block(value, 0),
        Form::Flow => YAML.flow(value),
        Form::Spread => YAML.spread(value, "", "  "),
        Form::Json => JSON.flow(value),
    };
    if let Form::Json = form {
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(json, serde_yaml::from_str::<serde_json::Value>(source).unwrap());
        return text;
    }
    assert_eq!(read(&text).to_value(), *value, "{form:?}: {text:?}");
    text
}

#[test]
fn layouts() {
    let nested = "{a: {b: [1, {c: 2, d: [3]}]}, e: [], f: {}}";
    let rows = [
        (Form::Block, nested, "a:\n  b:\n  - 1\n  - c: 2\n    d:\n    - 3\ne: []\nf: {}"),
        (Form::Block, "[[1, 2], []]", "- - 1\n  - 2\n- []"),
        (Form::Wide, "{a: {b: [1]}}", "a:\r\n    b:\r\n      - 1"),
        (Form::Flow, nested, nested),
        (Form::Spread, "{a: [1, 2], b: {}}", "{\n  a: [\n    1,\n    2\n  ],\n  b: {}\n}"),
        (Form::Json, "{a: [x, true, ~, 1.5]}", r#"{"a": ["x", true, null, 1.5]}"#),
        (Form::Spelled, "[0644, yes, \"x\", 1.10]", "- 0644\n- yes\n- \"x\"\n- 1.10"),
        (Form::Flow, "{80: a, '81': b, on: c, ~: d}", "{80: a, '81': b, true: c, null: d}"),
        (Form::Flow, "['a,b', '${a}', 'a:b']", "['a,b', '${a}', 'a:b']"),
    ];
    for (form, source, expected) in rows {
        assert_eq!(write(form, source), expected);
    }
}

#[test]
fn scalars() {
    let rows = [
        ("~", "null"),
        ("Off", "false"),
        ("0644", "420"),
        ("99999999999999999999", "99999999999999999999"),
        ("5.", "5.0"),
        ("1.0e+16", "1.0e+16"),
        ("0.00001", "1.0e-05"),
        ("-.INF", "-.inf"),
        (".NaN", ".nan"),
        ("2024-03-01 10:20:30Z", "2024-03-01T10:20:30+00:00"),
        ("'${a:b}'", "${a:b}"),
        ("'--flag'", "--flag"),
        ("\"it's\"", "it's"),
        ("\"'a\"", "'''a'"),
        ("\"no\"", "'no'"),
        ("\"22:22\"", "'22:22'"),
        (r#""a\nb\N""#, r#""a\nb\u0085""#),
    ];
    for (source, expected) in rows {
        assert_eq!(write(Form::Block, &format!("k: {source}")), format!("k: {expected}"));
    }
}

#[test]
fn awkward_strings_are_read_back_as_keys_and_as_values() {
    let words = ["", "null", "0644", "1e3", "2024-13-45", "<<", "---", "... a", "a: b", "a #b"];
    let mut strings = Vec::from(words.map(str::to_owned));
    let letters = "a1 -?:,[]{}#&*!|>'\"%@`~=.\\\t\n\r\0é😀\u{7f}\u{85}\u{a0}\u{2028}\u{feff}";
    for first in letters.chars() {
        strings.push(first.to_string());
        for second in letters.chars() {
            strings.push(format!("{first}{second}"));
        }
    }
    for string in strings {
        let escaped: String = string.chars().map(|c| format!("\\U{:08x}", u32::from(c))).collect();
        let source = format!("{{\"{escaped}\": [\"{escaped}\", {{k: \"{escaped}\"}}]}}");
        for form in [Form::Block, Form::Flow, Form::Spread, Form::Json] {
            write(form, &source);
        }
    }
}
