//! What patterns find in a tree, and where a destination sends each key.

use crate::base::key::{Captures, Key, Pattern, Segment};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{self, Flavor, search};

const TREE: &str = "
app:
  web: {port: 80, log: {level: info}}
  db: {port_in: 1, port_out: 2}
users:
- {name: ann, id: 7}
- {name: 'b:c', id: '8'}
~forced: {level: 1}
hosts: {'web{{ n }}': {ip: 1}}
images: {'shop:v1': {tag: 1}, '[::1]:80': 2, 'dir\\': {x: 3}, '*': 4}
";

/// Each row is a pattern or `FROM -> TO`, and the keys that come of it or the cause of its
/// refusal. A `?` marks a key that only might match.
fn check(rows: &[(&str, &str)]) {
    let tree = yaml::parse_one(TREE, Flavor::Marked(&Syntax::default())).unwrap();
    for (text, expected) in rows {
        let mut sides = text.split(" -> ");
        let from = match Pattern::parse(sides.next().unwrap()) {
            Ok(from) => from,
            Err(error) => {
                assert_eq!(error, format!("`{text}` is not a key: {expected}"));
                continue;
            }
        };
        let to = sides.next().map(|to| Pattern::parse(to).unwrap());
        let mut keys = Vec::new();
        for hit in search::find_in_template(&tree, &from) {
            if hit.uncertain {
                keys.push(format!("{}?", hit.key));
                continue;
            }
            assert_eq!(from.captures(&hit.key).as_ref(), Some(&hit.captures), "{text}");
            let key = match &to {
                Some(to) => to.fill(&hit.captures, &hit.key),
                None => Some(hit.key),
            };
            keys.push(key.map_or("nowhere".to_owned(), |key| key.to_string()));
        }
        assert_eq!(keys.join(", "), *expected, "{text}");
    }
}

#[test]
fn names_and_indexes() {
    check(&[
        ("app:web:port", "app:web:port"),
        ("web", ""),
        ("app:web:port:deeper", ""),
        ("users:1:id", "users:1:id"),
        ("users:2", ""),
        ("forced:level", "forced:level"),
    ]);
}

#[test]
fn wildcards() {
    check(&[
        ("app:*", "app:web, app:db"),
        ("users:*:id", "users:0:id, users:1:id"),
        ("app:{db, other}", "app:db"),
        ("app:*:port_*", "app:db:port_in, app:db:port_out"),
        ("app:db:*_out", "app:db:port_out"),
        ("app:db:port_{in,up}", "app:db:port_in"),
        ("app:web:por*ort", ""),
        ("**:level", "app:web:log:level, forced:level"),
        ("app:web:**", "app:web, app:web:port, app:web:log, app:web:log:level"),
        ("app:**:**:level", "app:web:log:level"),
    ]);
}

#[test]
fn selectors() {
    check(&[
        ("users:[name=ann]:id", "users:0:id"),
        ("users:[ name = b:c ]", "users:1"),
        ("users:[id=7]", "users:0"),
        ("users:[id=0x7]", "users:0"),
        ("users:[id=8]", "users:1"),
        ("users:[name=zed]", ""),
        ("app:[port=80]", ""),
    ]);
}

#[test]
fn quoted_names() {
    check(&[
        (r#"images:["shop:v1"]:tag"#, r#"images:["shop:v1"]:tag"#),
        (r#"images:["[::1]:80"]"#, r#"images:["[::1]:80"]"#),
        (r#"images:["*"]"#, "images:*"),
        (r"images:dir\:x", r"images:dir\:x"),
        (r"images:shop\:v1", ""),
        ("images:shop* -> new:old_$1", r#"new:["old_:v1"]"#),
        (r#"app:web -> ["a:$1"]:b"#, r#"["a:$1"]:b"#),
        ("images:[shop:v1]", r#"`[shop:v1]` must look like `[name=value]`, or like `["a:b"]`"#),
    ]);
}

#[test]
fn a_printed_key_reads_back() {
    for name in ["a:b", ":", "a::b", "[::1]:80", "a=b:c", "\"]:\\", "[\"a\"]", "é:\n", "$1:*"] {
        let key = Key(vec![Segment::name("top"), Segment::name(name), Segment::name("end")]);
        assert_eq!(Key::parse(&key.to_string()), key);
        assert_eq!(Pattern::parse(&key.to_string()).unwrap().fixed_start(), key);
    }
    for name in ["*", "", "{a}", "$1", "[a=b]", "a\\:b"] {
        let key = Key(vec![Segment::name(name)]);
        assert_eq!(Pattern::parse(&key.as_pattern_text()).unwrap().fixed_start(), key);
    }
}

#[test]
fn a_captured_name_with_a_colon_stays_one_level() {
    let captures = Captures(vec![Key(vec![Segment::name("a:b")]), Key::parse("c:d")]);
    let bound = Pattern::parse("x:on_$1:$2").unwrap().bind(&captures);
    assert_eq!(bound.to_string(), r#"x:["on_a:b"]:c:d"#);
    assert_eq!(bound.fixed_start(), Key::parse(&bound.to_string()));
}

#[test]
fn keys_with_template_tags() {
    check(&[
        ("hosts:web1:ip", "hosts:web{{ n }}:ip?"),
        ("hosts:{db1,web1}", "hosts:web{{ n }}?"),
        ("hosts:db1", ""),
        ("hosts:*", "hosts:web{{ n }}"),
    ]);
}

#[test]
fn destinations() {
    check(&[
        ("app:* -> new:$1", "new:web, new:db"),
        ("app:*:port_* -> ports:$2:$1", "ports:in:db, ports:out:db"),
        ("app:{web}:port -> $1_port", "web_port"),
        ("app:**:level -> levels:$1", "levels:web:log"),
        ("app:web:**:port -> a:$1:b", "a:b"),
        ("users:[name=ann]:id -> users:[name=ann]:uid", "users:0:uid"),
        ("users:[name=ann]:id -> people:[name=ann]:id", "nowhere"),
        ("app:{web} -> new:$2", "nowhere"),
        ("app:web -> new:*", "nowhere"),
    ]);
}

#[test]
fn malformed_patterns() {
    check(&[
        ("", "it has an empty level"),
        ("a::b", "it has an empty level"),
        ("a:", "it has an empty level"),
        ("a:{b,}", "`{b,}` must be a list of plain names"),
        ("a:{b", "`{b` needs one `*` or one closed `{a,b}`"),
        ("*{a}", "`*{a}` needs one `*` or one closed `{a,b}`"),
        ("a*b*", "`a*b*` has more than one wildcard"),
        ("a:[b]", "`[b]` must look like `[name=value]`"),
        ("a:[=b]", "`[=b]` must look like `[name=value]`"),
        ("a[b=c]", "a selector is a level of its own: put `:` before the `[` in `a[b=c]`"),
        ("**:a:**:b:**", "it may hold `**` twice at most"),
    ]);
}
