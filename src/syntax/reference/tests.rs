//! How strings split into text, references and queries, and how references are renamed.

use super::uses::PathEnd;
use super::{Operand, PathReplacement, Piece, Query, ReferenceKind, Syntax};
use crate::base::data::Name;

#[derive(Clone, Copy)]
enum Reading {
    Parse,
    /// Parses with `<<a.b>>` for a reference and `^` for the escape.
    ParseWithOtherMarks,
    /// Renames `a:b` to `new`.
    Rename,
    /// Lists the references with their places.
    Uses,
}

/// Each row is a string, and what the reading makes of it.
fn check(reading: Reading, rows: &[(&str, &str)]) {
    let mut syntax = Syntax::default();
    if let Reading::ParseWithOtherMarks = reading {
        syntax.open = "<<".into();
        syntax.close = ">>".into();
        syntax.escape = "^".into();
        syntax.delimiter = ".".into();
    }
    let old = [Name::new("a"), Name::new("b")];
    let rename = |path: &[Name]| {
        path.starts_with(&old).then(|| PathReplacement { names: old.len(), text: "new".into() })
    };
    for (text, expected) in rows {
        let found = match (reading, &syntax.template(text).pieces) {
            (Reading::Rename, _) => syntax.rewrite_paths(text, rename),
            (Reading::Uses, _) => show_uses(&syntax, text),
            (_, Ok(pieces)) => show_pieces(pieces),
            (_, Err(malformed)) => format!("{malformed:?}"),
        };
        assert_eq!(found, *expected, "{text}");
    }
}

fn show_uses(syntax: &Syntax, text: &str) -> String {
    let mut shown = Vec::new();
    for reference in syntax.references(text) {
        for name in &reference.names {
            assert_eq!(name.span.of(text), name.name.as_str(), "{text}");
        }
        let kind = match reference.kind {
            ReferenceKind::Value => "ref",
            ReferenceKind::QuerySelf => "own",
        };
        let end = match &reference.end {
            PathEnd::Complete => String::new(),
            PathEnd::Computed { before, after } => format!(" {before}*{after}"),
            PathEnd::Unclosed => " unclosed".to_owned(),
        };
        let path = show_path(&reference.path());
        shown.push(format!("{kind}({path}{end})@{:?}", reference.span.range()));
    }
    shown.join(" ")
}

fn show_path(path: &[Name]) -> String {
    path.iter().map(|name| name.as_str()).collect::<Vec<_>>().join("/")
}

fn show_pieces(pieces: &[Piece]) -> String {
    let show = |piece: &Piece| match piece {
        Piece::Text(text) => format!("'{text}'"),
        Piece::Reference(path) => format!("ref({})", show_path(path)),
        Piece::Nested(inner) => format!("nested({})", show_pieces(inner)),
        Piece::Defaulted(own) => {
            format!("ref({}) or {}", show_path(&own.path), show_pieces(&own.default))
        }
        Piece::Query(query) => show_query(query),
    };
    pieces.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn show_query(query: &Query) -> String {
    let mut out = query.export.as_deref().map_or("names".to_owned(), show_path);
    for test in &query.tests {
        let link = if test.and { "and" } else { "or" };
        let operator = if test.equal { "==" } else { "!=" };
        let operand = match &test.operand {
            Operand::Literal(scalar) => scalar.repr(),
            Operand::Own(path) => format!("own({})", show_path(path)),
        };
        out += &format!(" {link} {} {operator} {operand}", show_path(&test.export));
    }
    if query.all_environments {
        out += ", everywhere";
    }
    if query.ignore_errors {
        out += ", lenient";
    }
    out
}

#[test]
fn references() {
    let rows = [
        ("${a}", "ref(a)"),
        ("${a:b.c: d}", "ref(a/b.c/ d)"),
        ("é${a}${b}}", "'é' ref(a) ref(b) '}'"),
        ("${a:${b:c}}", "nested('a:' ref(b/c))"),
        ("${${${a}}}", "nested(nested(ref(a)))"),
        ("$a {b}", "'$a {b}'"),
        ("ab\t${c}", "'ab      ' ref(c)"),
    ];
    check(Reading::Parse, &rows);
}

#[test]
fn escapes() {
    let rows = [
        (r"\${a}", "'${a}'"),
        (r"x\$[a]", "'x$[a]'"),
        (r"\\${a}", r"'\' ref(a)"),
        (r"x\y${a}", r"'x\y' ref(a)"),
        (r"${a\:b}", r"ref(a\:b)"),
        (r"${a\}b}", "nested('a}b')"),
    ];
    check(Reading::Parse, &rows);
}

#[test]
fn other_marks() {
    let rows = [("<<a.b:c>>", "ref(a/b:c)"), ("^<<a>> ${b}", "'<<a>> ${b}'"), ("<<a>", "Unclosed")];
    check(Reading::ParseWithOtherMarks, &rows);
}

#[test]
fn queries() {
    let rows = [
        ("$[ exports:net:ip ]", "net/ip"),
        ("$[+AllEnvs exports:ip]", "ip, everywhere"),
        ("$[ +ignoreerrors exports:ip ]", "ip, lenient"),
        ("$[ if exports:role != db ]", "names and role != 'db'"),
        ("$[ exports:ip if exports:role == self:a:b ]", "ip and role == own(a/b)"),
        ("$[ IF -1 == exports:a OR exports:b ==1.5 ]", "names and a == -1 or b == 1.5"),
        ("$[ if exports:a == TRUE and exports:b == 1e3 ]", "names and a == True and b == '1e3'"),
    ];
    check(Reading::Parse, &rows);
}

#[test]
fn malformed_strings() {
    let deep = "${".repeat(10_000);
    let rows = [
        ("${a", "Unclosed"),
        ("${a:${b}", "Unclosed"),
        ("$[ exports:a", "Unclosed"),
        ("${}", "Empty"),
        (&deep, "TooDeep"),
        ("$[]", "BadQuery"),
        ("$[1 + 2]", "BadQuery"),
        ("$[ +Other exports:a ]", "BadQuery"),
        ("$[ if exports:a > 1 ]", "BadQuery"),
        ("$[ if a == b ]", "BadQuery"),
        ("$[ if exports:a == 1 and ]", "BadQuery"),
        ("x $[ exports:a ]", "QueryInText"),
    ];
    check(Reading::Parse, &rows);
}

#[test]
fn renaming() {
    let rows = [
        ("${a:b}", "${new}"),
        ("é ${a:b:c} ${a:b}\t", "é ${new:c} ${new}\t"),
        ("a:b ${a} ${a:bc} ${x:a:b}", "a:b ${a} ${a:bc} ${x:a:b}"),
        ("${x:${a:b}}", "${x:${new}}"),
        ("${a:b:${a:b}}", "${new:${new}}"),
        ("${a:b${x}}", "${a:b${x}}"),
        (r"\${a:b}", r"\${a:b}"),
        (r"\\${a:b}", r"\\${new}"),
        ("${a:b", "${a:b"),
        ("${a:b:c", "${new:c"),
        ("${} $[ ${a:b}", "${} $[ ${new}"),
        ("$[ if exports:x == self:a:b ]", "$[ if exports:x == self:new ]"),
        ("$[ if SELF:a:b:c !=exports:a:b ]", "$[ if SELF:new:c !=exports:a:b ]"),
        ("$[ exports:a:b if exports:x ==self:a:b]", "$[ exports:a:b if exports:x ==self:new]"),
        ("$[ if exports:x == self:a:bc ] self:a:b", "$[ if exports:x == self:a:bc ] self:a:b"),
        ("$[ if exports:x == self ]", "$[ if exports:x == self ]"),
        (r"\$[ if exports:x == self:a:b ]", r"\$[ if exports:x == self:a:b ]"),
        ("${x:$[ if exports:x == self:a:b ]}", "${x:$[ if exports:x == self:a:b ]}"),
    ];
    check(Reading::Rename, &rows);
}

#[test]
fn places_of_references() {
    let rows = [
        ("é\t${a:b}", "ref(a/b)@3..9"),
        ("${a:x_${b}_y:c}", "ref(a x_*_y)@0..15 ref(b)@6..10"),
        ("${a:${b}_${c}_}", "ref(a *)@0..15 ref(b)@4..8 ref(c)@9..13"),
        (r"${a:b\}c:d}", "ref(a b}c*)@0..11"),
        (r"\${a} \\${b}", "ref(b)@8..12"),
        ("${a:b ${c}", "ref(a unclosed)@0..10 ref(c)@6..10"),
        ("'$[ if exports:x ==SELF:a:b ]'", "own(a/b)@19..27"),
        ("$[ if self:a == exports:x or exports:y != self:b ]", "own(a)@6..12 own(b)@42..48"),
        (r"\$[ if exports:x == self:a ]", ""),
        ("$[ self:a ] self:b", ""),
    ];
    check(Reading::Uses, &rows);
}
