//! The proof, fed edits that no planner made.

use std::path::Path;
use std::sync::Arc;

use super::{Subject, prove};
use crate::key::Key;
use crate::model::Model;
use crate::resolve::{Fleet, Scope};
use crate::rules::Catalogue;
use crate::settings::{Globs, Project};

const OLD: &str = "        engine: opencontrail  # shares a fabric with the VMs\n";

/// The reasons for which the proof refuses `new` in place of `OLD` in the example.
fn refusals(new: &str) -> Vec<String> {
    let root =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/example").canonicalize().unwrap();
    let project = Project {
        read_only: Globs(vec![Globs::parse_one("classes/system").unwrap()]),
        ..Project::default()
    };
    let before = Fleet::new(Model::load(&root, &root, project, &[]).unwrap(), Scope::All);
    let id = before.model.ids(|file| file.text().contains(OLD))[0];
    let edited = before.model[id].with_text(before.model[id].text().replace(OLD, new));
    let after = before.after(before.model.with([(id, Arc::new(edited))]));
    let catalogue = Catalogue::load(&[], &root, &[]).unwrap();
    let step = &catalogue.rules.iter().find(|rule| rule.default).unwrap().steps[0];
    let crate::rules::Action::Move(relocation) = &step.action else {
        panic!("the first step is a move")
    };
    let key: Key = crate::plan::sites(&before, &relocation.from)
        .into_iter()
        .find(|site| site.unit.0 == id)
        .unwrap()
        .hit
        .key;
    let claims = [(id, vec![(0, key)])].into_iter().collect();
    let proof = prove(&Subject {
        before: &before,
        after: &after,
        step: Some(step),
        claims,
        left: &Default::default(),
    });
    proof.failures.into_iter().map(|failure| failure.message).collect()
}

#[test]
fn accepts_the_right_edit() {
    assert_eq!(refusals("        cnis: [opencontrail]\n"), [""; 0]);
}

#[test]
fn refuses_wrong_edits() {
    let wrong = [
        ("        cnis: [calico]\n", "would be `[calico]` instead of `[opencontrail]`"),
        ("        cnis: opencontrail\n", "would be `opencontrail` instead of `[opencontrail]`"),
        ("", "would be nothing instead of `[opencontrail]`"),
        ("        cnis: [opencontrail]\n        engine: opencontrail\n", "would still set"),
        ("        cnis: [opencontrail]\n        mtu: 1\n", "mtu` would be `1` instead of `1440`"),
        ("        cnis: ['${_param:gone}']\n", "would fail"),
        ("        cnis: [opencontrail\n", "would not parse"),
    ];
    for (new, reason) in wrong {
        let refusals = refusals(new);
        assert!(refusals.iter().any(|refusal| refusal.contains(reason)), "{new}: {refusals:?}");
    }
}
