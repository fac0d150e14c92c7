//! What reclass makes of the layers of one key.

use super::{Hierarchy, Scope};
use crate::base::key::Key;
use crate::config::Project;
use crate::model::Model;
use crate::syntax::yaml::emit::YAML;

const CONFLICT: &str = "merge-conflict";
const CONSTANT: &str = "constant-changed";
const UNRESOLVED: &str = "unresolved-reference";

/// Each row has the parameters of a node's classes, in order and parted by ` | `, and the value of
/// `k` or the kind of the node's error. `config` is the text of `reclass-config.yml`.
fn check(config: &str, rows: &[(&str, &str)]) {
    for (layers, expected) in rows {
        let mut texts = vec![("reclass-config.yml".to_owned(), config.to_owned())];
        let mut node = "classes:\n".to_owned();
        for (number, layer) in layers.split(" | ").enumerate() {
            texts.push((format!("classes/c{number}.yml"), format!("parameters: {{{layer}}}\n")));
            node += &format!("- c{number}\n");
        }
        texts.push(("nodes/web.yml".to_owned(), node));

        let model = Model::from_texts(Project::default(), texts).unwrap();
        let hierarchy = Hierarchy::new(model, Scope::All);
        let view = hierarchy.nodes().next().unwrap();
        let found = match hierarchy.verdict(view) {
            Some(fault) => fault.reclass_error().render_name().to_owned(),
            None => YAML.flow(&hierarchy.value(view, &Key::parse("k")).unwrap()),
        };
        assert_eq!(found, *expected, "{layers} with `{config}`");
    }
}

#[test]
fn each_type_on_top_of_each_type() {
    let rows = [
        ("k: null | k: 2", "2"),
        ("k: null | k: null", "null"),
        ("k: null | k: [2]", "[2]"),
        ("k: null | k: {b: 2}", "{b: 2}"),
        ("k: 1 | k: 2", "2"),
        ("k: 1 | k: null", "null"),
        ("k: 1 | k: [2]", CONFLICT),
        ("k: 1 | k: {b: 2}", CONFLICT),
        ("k: [1] | k: 2", CONFLICT),
        ("k: [1] | k: null", CONFLICT),
        ("k: [1] | k: [2, 1]", "[1, 2, 1]"),
        ("k: [1] | k: {b: 2}", CONFLICT),
        ("k: {a: 1} | k: 2", CONFLICT),
        ("k: {a: 1} | k: null", CONFLICT),
        ("k: {a: 1} | k: [2]", CONFLICT),
        ("k: {a: {x: 1}, b: 1} | k: {c: 2, a: {z: 2}}", "{a: {x: 1, z: 2}, b: 1, c: 2}"),
        ("k: [1] | k: []", "[1]"),
        ("k: {a: 1} | k: {}", "{a: 1}"),
        ("k: '' | k: []", CONFLICT),
        ("k: [{a: 1}] | k: [{a: 2}]", "[{a: 1}, {a: 2}]"),
    ];
    check("", &rows);
}

#[test]
fn each_setting_allows_its_own_conflict() {
    let rows = [
        ("allow_list_over_scalar", "k: 1 | k: [2]", "[1, 2]"),
        ("allow_list_over_scalar", "k: 1 | k: {b: 2}", CONFLICT),
        ("allow_dict_over_scalar", "k: 1 | k: {b: 2}", "{b: 2}"),
        ("allow_dict_over_scalar", "k: 1 | k: [2]", CONFLICT),
        ("allow_scalar_over_list", "k: [1] | k: 2", "2"),
        ("allow_scalar_over_list", "k: [1] | k: null", "null"),
        ("allow_scalar_over_list", "k: {a: 1} | k: 2", CONFLICT),
        ("allow_scalar_over_dict", "k: {a: 1} | k: 2", "2"),
        ("allow_scalar_over_dict", "k: {a: 1} | k: null", "null"),
        ("allow_scalar_over_dict", "k: [1] | k: 2", CONFLICT),
        ("allow_none_override", "k: [1] | k: null", "null"),
        ("allow_none_override", "k: {a: 1} | k: null", "null"),
        ("allow_none_override", "k: [1] | k: 2", CONFLICT),
    ];
    for (setting, layers, expected) in rows {
        check(&format!("{setting}: true"), &[(layers, expected)]);
    }
}

#[test]
fn overrides() {
    let rows = [
        ("~k: 1", "1"),
        ("k: [1] | ~k: []", "[]"),
        ("k: {a: 1} | ~k: null", "null"),
        ("k: [1] | k: [2] | ~k: [3] | k: [4]", "[3, 4]"),
        ("k: {a: [1], b: 1} | k: {~a: 2}", "{a: 2, b: 1}"),
        ("k: [1] | k: [2], ~k: [3]", "[3]"),
        ("k: [1] | ~k: [2], k: [3]", "[2, 3]"),
        ("k: 1 | k: [2] | ~k: 3", CONFLICT),
        ("k: {a: 1} | k: {a: [2]} | ~k: 3", "3"),
        ("k: [{~a: 1}]", "[{~a: 1}]"),
        ("~k: {~a: [1]}", "{~a: [1]}"),
    ];
    check("", &rows);
}

#[test]
fn constants() {
    let rows = [
        ("k: [1] | =k: [2]", "[1, 2]"),
        ("=k: 1 | k: 1", CONSTANT),
        ("=k: 1 | ~k: 2", CONSTANT),
        ("=k: null | k: 1", CONSTANT),
        ("=k: {a: 1} | k: {b: 2}", CONSTANT),
        ("k: {=a: 1} | ~k: {a: 2}", "{a: 2}"),
        ("=k: '${a}', a: 1 | a: 2", "2"),
        ("=a: 1, k: '${a}' | k: 2", "2"),
    ];
    check("", &rows);
    check("strict_constant_parameters: false", &[("=k: 1 | k: 2", "1")]);
}

#[test]
fn references_as_layers() {
    let rows = [
        ("k: [1] | k: '${a}', a: [2] | a: [3]", "[1, 2, 3]"),
        ("k: '${a}', a: {x: [1]} | k: {~x: [2], z: 3}", "{x: [2], z: 3}"),
        ("a: '${k}', k: [1] | a: [2]", "[1]"),
        ("k: [1] | k: '${a}', a: 2", CONFLICT),
        ("k: ['${a}'], a: [1]", "[[1]]"),
        ("k: 'is ${a}', a: yes", "is True"),
        ("k: '${gone}'", UNRESOLVED),
        ("k: '${gone}' | k: 1", "1"),
        ("k: '${gone}' | ~k: [1]", UNRESOLVED),
        ("k: a | k: '${k}z'", "reference-cycle"),
    ];
    check("", &rows);
    let strict = "ignore_overwritten_missing_references: false";
    check(strict, &[("k: '${gone}' | k: 1", UNRESOLVED)]);
}
