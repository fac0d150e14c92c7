//! Long lists and long rules get tables that short ones do without. The results must be the same.

use crate::support::Sandbox;

const MIGRATE: &str = "migrate --rules .rules --rule own";
/// More than any search is made without a table.
const MANY: usize = 130;

fn write_rule(sandbox: &Sandbox, steps: &[String]) {
    let items = String::from_iter(steps.iter().map(|step| format!("- {{{step}}}\n")));
    sandbox.write(".rules/own.yml", format!("id: own\nsteps:\n{items}"));
}

fn fillers(margin: &str) -> String {
    String::from_iter((0..MANY).map(|number| format!("{margin}- filler{number}\n")))
}

#[test]
fn a_long_list_gains_and_loses_the_right_items() {
    let (applications, items) = (fillers(""), fillers("  "));
    let node = |own_applications: &str, own_items: &str| {
        format!(
            "applications:\n{applications}{own_applications}parameters:\n  ports:\n{items}{own_items}"
        )
    };
    let before = node("- old\n- kept\n- old\n", "  - 80\n  - '443'\n  - 0x50\n  - {port: 80}\n");
    let sandbox = Sandbox::new([("classes/empty.yml", ""), ("nodes/n.yml", &before)]);
    let steps = [
        "remove: ports, item: '80'",
        "append: ports, value: 443",
        "append: ports, value: {port: 80}",
        "append: ports, value: 22, before: 443",
        "remove: '@applications', item: old",
    ];
    write_rule(&sandbox, &steps.map(str::to_owned));

    sandbox.run(MIGRATE).exits(0);

    assert_eq!(
        sandbox.read("nodes/n.yml"),
        node("- kept\n", "  - 22\n  - '443'\n  - {port: 80}\n")
    );
}

#[test]
fn a_long_list_is_searched_as_each_node_resolves_it() {
    let class =
        |more: &str| format!("parameters:\n  hosts:\n{}  - ${{own}}\n{more}", fillers("  "));
    let node =
        |own: &str, more: &str| format!("classes: [base]\nparameters:\n{more}  own: {own}\n");
    let sandbox = Sandbox::new([
        ("classes/base.yml", &class("")),
        ("nodes/a.yml", &node("one", "")),
        ("nodes/b.yml", &node("two", "")),
    ]);
    let steps =
        ["remove: hosts, item: two", "append: hosts, value: one", "append: hosts, value: {x: 1}"];
    let idle = (0..10).map(|number| format!("append: hosts, value: filler{number}"));
    write_rule(&sandbox, &Vec::from_iter(idle.chain(steps.map(str::to_owned))));

    sandbox.run(MIGRATE).exits(0).says("`hosts` still gets the item through a reference");

    assert_eq!(sandbox.read("classes/base.yml"), class("  - x: 1\n"));
    assert_eq!(sandbox.read("nodes/a.yml"), node("one", ""));
    assert_eq!(sandbox.read("nodes/b.yml"), node("two", "  hosts:\n  - one\n"));
}

#[test]
fn a_condition_finds_a_name_among_many() {
    let node = |own: &str, marks: &str| {
        format!("applications:\n{}- {own}\nparameters:\n  marks: [{marks}]\n", fillers(""))
    };
    let sandbox = Sandbox::new([
        ("classes/empty.yml", ""),
        ("nodes/a.yml", &node("nginx", "x")),
        ("nodes/b.yml", &node("ntp", "x")),
    ]);
    let conditions = [
        "'@applications': nginx",
        "'@applications': ng*",
        "'@applications': nt*",
        "'@applications': [n*, ntp]",
        "'@applications': {matches: x$}",
        "'@applications:ntp': {exists: false}",
        "'@applications:*p': {exists: true}",
        "'@applications:*p': n*",
        "'@applications': n*",
        "'@classes': n*",
    ];
    let step = |(number, when)| format!("append: marks, value: {number}, when: {{{when}}}");
    let idle = (0..10).map(|number| {
        format!("append: marks, value: x, when: {{'@applications': filler{number}}}")
    });
    write_rule(&sandbox, &Vec::from_iter(idle.chain(conditions.iter().enumerate().map(step))));

    sandbox.run(MIGRATE).exits(0);

    assert_eq!(sandbox.read("nodes/a.yml"), node("nginx", "x, 0, 1, 4, 5, 8"));
    assert_eq!(sandbox.read("nodes/b.yml"), node("ntp", "x, 2, 3, 6, 7, 8"));
}

const IDLE_STEPS: &[&str] = &[
    "remove: packages, item: pyhton",
    "remove: tools, item: pearl",
    "remove: '@applications', item: ngnix",
    "remove-include: role.mial",
    "remove-include: role.wbe",
    "move-class: role.mial, to: role.other",
    "replace: absent, with: lacking",
    "replace: gone, with: '808'",
    "replace: lost, with: dead",
    "replace: alive, with: lacking, paths: classes",
    "replace: alive, with: lacking, paths: classes, in: host",
    "replace: '808', with: '909'",
    "replace: dead, with: lacking",
    "replace: '^example(x|y)', with: lacking, regex: true",
    // These have run before.
    "replace: old.example.org, with: new.example.org",
    "replace: lent, with: borrowed",
    "replace: '8000', with: '8080'",
    "replace-include: former.name, with: role.web",
    "move-class: former.name, to: role.web",
];

const NOTICES: &[&str] = &[
    "`alive` is only in files that are read-only, or left out by `paths` or `except`, such as \
         nodes/n.yml",
    "`item` asks for `packages: pyhton`, which no file in use has; did you mean `python`?",
    "`item` asks for `tools: pearl`, which no file in use has; did you mean `perl`?",
    "no file in use has the application `ngnix`; did you mean `nginx`?",
    "no file in use includes `role.mial`",
    "no file in use includes `role.wbe`; did you mean `role.web`?",
    "no value holds `808`",
    "no value holds `^example(x|y)`",
    "no value holds `absent`",
    "no value holds `dead`",
    "no value holds `gone`",
    "no value holds `lost`",
    "there is no class `role.mial`; did you mean `role.mail`?",
];

#[test]
fn idle_steps_get_the_same_notices_after_many_others() {
    let node = format!(
        "environment: &outside borrowed\nclasses: [role.web]\napplications: [nginx]\n\
         parameters:\n  url: https://new.example.org\n  \
         port: 8080\n  host: dead\n  host: alive\n  copy: *outside\n  tools: [perl]\n  \
         packages:\n  - python\n{}",
        fillers("  ")
    );
    let sandbox = Sandbox::new([
        ("classes/role/web.yml", ""),
        ("classes/role/mail.yml", ""),
        ("nodes/n.yml", &node),
    ]);
    for count in [0, MANY] {
        let mut all = Vec::new();
        for number in 0..count {
            all.push(format!("remove: packages, item: unrelated{number}"));
            all.push(format!("remove: '@applications', item: unrelated{number}"));
            all.push(format!("remove-include: unrelated{number}"));
            all.push(format!("move-class: unrelated{number}, to: elsewhere{number}"));
            all.push(format!("replace: unrelated{number}, with: elsewhere{number}"));
        }
        all.extend(IDLE_STEPS.iter().map(|step| step.to_string()));
        write_rule(&sandbox, &all);

        let report = sandbox.run(MIGRATE).exits(0).all();

        let notices = report.lines().filter_map(|line| line.strip_prefix("  own: "));
        assert_eq!(Vec::from_iter(notices.filter(|own| !own.contains("unrelated"))), NOTICES);
    }
}

#[test]
fn each_idle_step_of_a_long_rule_gets_a_notice_with_a_guess() {
    let numbers = 0..2 * MANY;
    let keys = String::from_iter(numbers.clone().map(|number| format!("  key{number}: 1\n")));
    let node = format!("parameters:\n  former: 1\n{keys}");
    let sandbox = Sandbox::new([("classes/empty.yml", ""), ("nodes/n.yml", &node)]);
    let mut steps = Vec::from_iter(numbers.map(|number| format!("remove: key{number}")));
    // One guess is a key that the rule has removed by then, and one a key that it has made.
    steps.insert(1, "remove: kye0".to_owned());
    steps.extend(["move: former, to: backend", "set: backnd, value: 2"].map(str::to_owned));
    write_rule(&sandbox, &steps);

    let report = sandbox.run(MIGRATE).exits(0).all();

    let notices = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("  own: ")));
    assert_eq!(
        notices,
        [
            "no file in use sets `backnd`; did you mean `backend`?",
            "no file in use sets `kye0`; did you mean `key0`?",
        ]
    );
    assert_eq!(sandbox.read("nodes/n.yml"), "parameters:\n  backend: 1\n");
}

#[test]
fn idle_steps_that_differ_only_in_their_condition_are_judged_each_by_itself() {
    let node = "applications: [a, b]\nparameters: {kind: web}\n";
    let sandbox = Sandbox::new([("classes/empty.yml", ""), ("nodes/n.yml", node)]);
    let steps = [
        "append: '@applications', value: a, when: {kind: web}",
        "append: '@applications', value: b, when: {kind: db}",
    ];
    write_rule(&sandbox, &steps.map(str::to_owned));

    let report = sandbox.run(MIGRATE).exits(0).all();

    assert!(report.contains("`when` asks for `kind: db`, which no view has"), "{report}");
}

#[test]
fn each_edit_that_is_held_back_at_one_line_is_listed() {
    let node = "classes:\n- a\nparameters:\n  k: 1\n  reader: ${k}\n";
    let files = ["classes/a.yml", "classes/p.yml", "classes/q.yml"].map(|path| (path, ""));
    let sandbox = Sandbox::new(files);
    sandbox.write("nodes/n.yml", node);
    let steps = ["add-include: p, at: last", "add-include: q, at: last", "remove: k"];
    write_rule(&sandbox, &steps.map(str::to_owned));

    let report = sandbox.run(MIGRATE).exits(1).all();

    for class in ["p", "q"] {
        assert!(report.contains(&format!("not done (`{class}` is included last)")), "{report}");
    }
    assert_eq!(report.matches("nodes/n.yml:2").count(), 2, "{report}");
}
