//! The Kapitan project and the Commodore component in `testdata/`, as the manual shows them.

use serde_json::json;

use crate::support::{Sandbox, project};

#[test]
fn a_kapitan_project_is_rendered_with_no_flags() {
    let nodes = Sandbox::copy_of(&project("testdata/kapitan")).render();
    assert_eq!(
        nodes["live.shop"]["classes"],
        json!(["stage.live", "common", "apps.mail", "apps.shop"])
    );
    assert_eq!(nodes["test.shop"]["parameters"]["shop"]["password"], "?{plain:test/shop/db}");
}

#[test]
fn a_component_is_migrated_with_no_flags_and_then_has_a_node_for_each_test() {
    let component = Sandbox::copy_of(&project("testdata/component-shop"));
    component.run("check").exits(1);
    component.run("migrate").exits(0);
    component.run("mv shop:tz shop:timezone").exits(0);
    component.run("check --deny-warnings").exits(0);

    let nodes = component.render();
    let shop = |node: &str, key: &str| nodes[node]["parameters"]["shop"][key].clone();
    assert_eq!(nodes.as_object().unwrap().len(), 2);
    assert_eq!(shop("defaults", "bucket"), "shop-rma1");
    assert_eq!([shop("defaults", "replicas"), shop("outlet", "replicas")], [2, 5]);
    assert_eq!([shop("defaults", "timezone"), shop("outlet", "timezone")], ["UTC", "CET"]);
    assert_eq!(shop("outlet", "namespace"), "syn-outlet");
}
