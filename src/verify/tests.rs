//! The proof, fed edits that no planner made.

use std::sync::Arc;

use super::{Subject, prove};
use crate::data::Name;
use crate::key::{Key, Pattern};
use crate::model::Model;
use crate::resolve::{Fleet, Scope};
use crate::rules::{Action, Move, Rule};
use crate::settings::Project;

/// The reasons for which the proof refuses `new` as the result of wrapping `server` into `servers`.
fn refusals(new: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let class = |ntp: &str| format!("classes: [base]\nparameters:\n  ntp: {ntp}\n");
    std::fs::create_dir(root.join("classes")).unwrap();
    std::fs::write(
        root.join("classes/base.yml"),
        "parameters:\n  ntp: {servers: [pool], poll: 6}\n",
    )
    .unwrap();
    std::fs::write(root.join("classes/site.yml"), class("{server: own}")).unwrap();

    let before =
        Fleet::new(Model::load(&root, &root, Project::default(), &[]).unwrap(), Scope::All);
    let id = before.model.class(Name::new("site")).unwrap();
    let after =
        before.after(before.model.with([(id, Arc::new(before.model[id].with_text(class(new))))]));
    let [from, to] = ["ntp:server", "ntp:servers"].map(|key| Pattern::parse(key).unwrap());
    let rule = Rule::of(
        "own",
        String::new(),
        Action::Move(Box::new(Move { wrap: true, ..Move::plain(from, to) })),
    );
    let claims = [(id, vec![(0, Key::parse("ntp:server"))])].into_iter().collect();
    let proof = prove(&Subject {
        before: &before,
        after: &after,
        step: rule.steps.first(),
        claims,
        left: &Default::default(),
    });
    proof.failures.into_iter().map(|failure| failure.message).collect()
}

#[test]
fn accepts_the_right_edit() {
    assert_eq!(refusals("{~servers: [own]}"), [""; 0]);
}

#[test]
fn refuses_wrong_edits() {
    let wrong = [
        ("{servers: [own]}", "would be `[pool, own]` instead of `[own]`"),
        ("{~servers: [other]}", "would be `[other]` instead of `[own]`"),
        ("{~servers: own}", "would be `own` instead of `[own]`"),
        ("{}", "would be `[pool]` instead of `[own]`"),
        ("{~servers: [own], server: own}", "would still set"),
        ("{~servers: [own], poll: 7}", "`ntp:poll` would be `7` instead of `6`"),
        ("{~servers: ['${gone}']}", "would fail"),
        ("{~servers: [own}", "would not parse"),
    ];
    for (new, reason) in wrong {
        let refusals = refusals(new);
        assert!(refusals.iter().any(|refusal| refusal.contains(reason)), "{new}: {refusals:?}");
    }
}
