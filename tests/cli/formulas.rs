//! `unread-key` on a formula that has each idiom of real ones, and against real Jinja.

use crate::support::{BINARY, Run, Sandbox, items, project, python, setting, text};

fn shop() -> Sandbox {
    Sandbox::copy_of(&project("testdata/formula"))
}

fn unread_keys(model: &Sandbox) -> Vec<String> {
    let report = model.run("check --select unread-key --format json").exits(0).json();
    assert_eq!(items(&report["unseen"]).len(), 0, "{report}");
    items(&report["findings"]).iter().map(|finding| text(&finding["key"]).to_owned()).collect()
}

const UNREAD: [&str; 14] = [
    "shop:server:prot",
    "shop:server:backlog",
    "shop:common:zone_unread",
    "shop:client:login:login_unread",
    "shop:client:client_unread",
    "shop:server:tuning:tuning_unread",
    "shop:server:log:log_unread",
    "shop:server:peers:0:peer_unread",
    "shop:server:store:main:store_unread",
    "shop:server:site:front:site_unread",
    "shop:server:site:front:limits:limits_unread",
    "shop:server:site:front:tls:tls_unread",
    "shop:server:backup:backup_unread",
    "shop:server:health:health_unread",
];

#[test]
fn each_idiom_is_followed_and_findings_with_a_hint_come_first() {
    assert_eq!(unread_keys(&shop()), UNREAD);
}

#[test]
fn a_formula_saved_on_windows_reads_the_same_keys_at_the_same_lines() {
    let model = shop();
    let explained = model.run("explain web01 shop:server:site:front:tls:key").exits(0).out;
    for (path, text) in model.files().iter().filter(|(path, _)| path.contains("/shop/")) {
        model.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(unread_keys(&model), UNREAD);
    assert_eq!(model.run("explain web01 shop:server:site:front:tls:key").out, explained);
    assert!(explained.ends_with("formulas/shop-formula/shop/init.sls:29\n"), "{explained}");
}

#[test]
fn the_suggested_commands_mend_the_findings_from_any_folder() {
    let model = Sandbox::new(
        shop().files().into_iter().map(|(path, text)| (format!("my model/{path}"), text)),
    );
    model.remove("my model/reclint.yml");
    let check = ["check", "my model", "--select", "unread-key", "--formulas", "my model/formulas"];
    let report = Run::of(model.command(BINARY).args(check)).exits(0).out;
    let commands: Vec<&str> =
        report.lines().filter_map(|line| Some(line.split_once("fixed with: reclint")?.1)).collect();
    assert_eq!(commands.len(), 2, "{report}");
    for command in commands {
        Run::of(model.command("sh").args(["-c", &format!("{BINARY}{command}")])).exits(0);
    }
    Run::of(model.command(BINARY).args(check)).says("12 warnings").omits("did you mean");
}

#[test]
#[ignore = "needs Python with Jinja2 and PyYAML"]
fn no_key_that_real_jinja_reads_is_reported() {
    let seeds = setting("RECLINT_FORMULAS", 500).to_string();
    let mut compare = python();
    compare.arg(project("tests/formulas/compare.py")).args([BINARY, &seeds]);
    Run::of(&mut compare).exits(0).says("Jinja agrees");
}
