//! The quirks in which the engines for reclass models differ. Each field is read at the place
//! where it matters. What differs in the reading of YAML belongs to the parser, and is not here.

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// `_reclass_:name:short` is the last label of a node's name. In salt-formulas/reclass it is
    /// the first.
    pub short_name_is_last_label: bool,
    /// `_reclass_:name` has `path` and `parts`. In salt-formulas/reclass it has neither.
    pub name_has_path_and_parts: bool,
    /// A class may have a reference in the name of a class that it includes, and that sees all
    /// earlier layers. In salt-formulas/reclass it fails.
    pub classes_compute_class_names: bool,
    /// In the class name `c.${k}`, a reference that `k` itself holds stays unresolved. reclass-rs
    /// resolves it.
    pub class_names_follow_one_reference: bool,
    /// `~app` also removes an application that an earlier sibling added. salt-formulas/reclass
    /// keeps it.
    pub removes_applications_of_siblings: bool,
    /// `~key` and `=key` keep their prefix inside a list and under `~parent`. reclass-rs removes it.
    pub keeps_prefixes_in_unmerged_maps: bool,
    /// Null on top of a list or a map is a conflict, unless a setting allows it. reclass-rs always
    /// allows it.
    pub null_conflicts_with_collections: bool,
    /// `$[…]` is an inventory query. In reclass-rs it is text.
    pub has_queries: bool,
    /// Null, a list or a map inside a string is spelt as in Python. reclass-rs writes JSON.
    pub spells_values_as_python: bool,
    /// A reference may lead through an item of a list. In reclass-rs that is an error.
    pub references_enter_lists: bool,
}

impl Dialect {
    /// kapicorp-reclass 2.0.0
    pub const KAPICORP: Dialect = Dialect {
        short_name_is_last_label: true,
        name_has_path_and_parts: true,
        classes_compute_class_names: true,
        class_names_follow_one_reference: true,
        removes_applications_of_siblings: true,
        keeps_prefixes_in_unmerged_maps: true,
        null_conflicts_with_collections: true,
        has_queries: true,
        spells_values_as_python: true,
        references_enter_lists: true,
    };
}

#[cfg(test)]
mod tests {
    use super::Dialect;
    use crate::base::key::Key;
    use crate::config::Project;
    use crate::model::Model;
    use crate::resolve::{Resolver, layering};

    const OPPOSITE: Dialect = Dialect {
        short_name_is_last_label: false,
        name_has_path_and_parts: false,
        classes_compute_class_names: false,
        class_names_follow_one_reference: false,
        removes_applications_of_siblings: false,
        keeps_prefixes_in_unmerged_maps: false,
        null_conflicts_with_collections: false,
        has_queries: false,
        spells_values_as_python: false,
        references_enter_lists: false,
    };

    const BASE: &str = "
applications: [ntp]
parameters: {direct: one, indirect: '${other}', other: two, hosts: [a]}
";
    const NODE: &str = "
classes: [base, site, '${indirect}']
parameters:
  hosts: null
  items: [{~port: 80}, {name: b}]
  second: ${items:1:name}
  peers: $[ exports:address ]
  nothing: null
  text: is ${nothing}
";

    fn model() -> Model {
        let texts = [
            ("classes/base.yml", BASE),
            ("classes/site.yml", "{classes: ['${direct}'], applications: ['~ntp']}"),
            ("classes/one.yml", "parameters: {has_one: 1}"),
            ("classes/two.yml", "parameters: {has_two: 2}"),
            ("nodes/web.lab.yml", NODE),
        ];
        Model::from_texts(Project::default(), texts).unwrap()
    }

    fn spell(model: &Model, dialect: &'static Dialect, key: &str) -> String {
        let view = layering::view_of(model, model.nodes().next().unwrap(), dialect);
        if key == "applications" {
            return view.applications(model).len().to_string();
        }
        let value = Resolver::new(model, &view).get(&Key::parse(key));
        value.map_or("unset".to_owned(), |value| value.python())
    }

    #[test]
    fn each_quirk_changes_its_own_value() {
        let rows = [
            ("_reclass_:name:short", "lab", "web"),
            ("_reclass_:name:path", "web/lab", "unset"),
            ("has_one", "1", "unset"),
            ("has_two", "unset", "2"),
            ("applications", "0", "1"),
            ("items:0", "{'~port': 80}", "{'port': 80}"),
            ("hosts", "['a']", "None"),
            ("peers", "$[…]", "$[ exports:address ]"),
            ("text", "is None", "is null"),
            ("second", "b", "${items:1:name}"),
        ];
        let model = model();
        for (key, kapicorp, opposite) in rows {
            assert_eq!(spell(&model, &Dialect::KAPICORP, key), kapicorp, "{key}");
            assert_eq!(spell(&model, &OPPOSITE, key), opposite, "{key}");
        }
    }
}
