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

/// By their paths in Salt's tree.
type MoreFiles<'a> = &'a [(&'a str, &'a str)];

/// One formula `app`, whose state has `s` for `app:server`.
fn with_state(state: &str, more: MoreFiles<'_>) -> Sandbox {
    let model = Sandbox::new([
        ("reclint.yml", "formulas: [salt]"),
        ("classes/app.yml", "parameters: {app: {server: {port: {number: 80}, junk: 1}}}"),
    ]);
    model.write("salt/app/init.sls", format!("{{% set s = pillar.app.server %}}\n{state}"));
    for (path, text) in more {
        model.write(&format!("salt/{path}"), text);
    }
    model
}

fn managing(source: &str, defaults: &str) -> String {
    format!(
        "a:\n  file.managed:\n  - source: salt://{source}\n  - template: jinja\n  - defaults:\n      {defaults}\n"
    )
}

#[test]
fn a_key_is_read_however_its_name_gets_there() {
    let by_name = "{{ pillar.app.server[name] }}";
    let rows: [(&str, MoreFiles<'_>); 17] = [
        ("{% set l = [] %}{{ l | join }}{% do l.append('port') %}{{ s[l[0]] }}", &[]),
        ("{{ s['%(a)s' % {'a': 'port'}] }}", &[]),
        ("{% for k in 'port host'.split() %}{{ s[k] }}{% endfor %}", &[]),
        ("{% if s.port | json == '{}' %}{% endif %}", &[]),
        ("{% if s.port | length > 1 %}{% endif %}", &[]),
        ("{{ opts.pillar.app.server.port }}", &[]),
        ("{{ salt['pillar.ls']('app:server:port') }}", &[]),
        ("{{ salt['mine.get']('app:server:port:number:80', 'x', 'pillar') }}", &[]),
        ("a:\n  module.run:\n  - name: pillar.get\n  - key: app:server:port", &[]),
        (&managing("app/t", "name: port"), &[("app/t", by_name)]),
        (
            &managing("app/t", "p: server:port"),
            &[("app/t", "{{ salt['pillar.get']('app:' ~ p ~ ':number') }}")],
        ),
        (&managing("app/.ssh/t", "s: {{ s }}"), &[("app/.ssh/t", "{{ s.port }}")]),
        (&managing("files/t", "a: 1"), &[("files/t", "{{ pillar.app.server.port }}")]),
        ("{{ s.a }}", &[("_modules/m.py", "p: dict = __pillar__['app']['server']['port']\n")]),
        (
            "{{ s.a }}",
            &[("_grains/g.py", "f(__opts__.get('pillar', {})['app']['server']['port'])")],
        ),
        ("{{ s.a }}", &[("app/x.py", "caller.cmd('pillar.get', 'app:server:port')")]),
        (
            "{% set ns = namespace(k='p') %}{% for c in 'ort' %}{% set ns.k = ns.k ~ 'o' %}{{ s[ns.k] }}{% endfor %}",
            &[],
        ),
    ];
    for (state, more) in rows {
        let unread = unread_keys(&with_state(state, more));
        assert!(unread.iter().all(|key| key == "app:server:junk"), "{state} {more:?}: {unread:?}");
    }
}

#[test]
fn a_name_that_code_spells_out_holds_a_move_back_also_beside_a_loop() {
    let rows: [(&str, MoreFiles<'_>); 5] = [
        ("{% if 'port' in s.keys() %}{% endif %}", &[]),
        ("{% for k, v in s.items() if k == 'port' %}{% endfor %}", &[]),
        ("{% for k in s if k in ['port'] %}{% endfor %}", &[]),
        (
            "{% import_yaml 'app/d.yaml' as d %}{% for k in d %}{{ s[k] }}{% endfor %}",
            &[("app/d.yaml", "port: 1")],
        ),
        (&managing("app/t", "name: port"), &[("app/t", "{{ pillar.app.server[name] }}")]),
    ];
    for (state, more) in rows {
        with_state(state, more)
            .run("mv app:server:port app:server:listen")
            .exits(1)
            .says("is read at");
    }
}

#[test]
fn what_cannot_be_followed_silences_the_formula() {
    let branches = format!("{{% if a %}}{}{{% endif %}}", "{% elif a %}".repeat(100_000));
    let chain = format!("{{{{ s{} }}}}", ".a".repeat(900));
    let rows: [(&str, MoreFiles<'_>, &str); 11] = [
        ("{{ pillar | yaml }}", &[], "uses the whole pillar"),
        ("", &[("_modules/m.py", "helper(__pillar__)")], "uses the whole pillar"),
        ("", &[("_modules/m.py", "get = __salt__['pillar.get']\n")], "a key that is not known"),
        ("{{ salt['pillar.get'](grains.start ~ ':port') }}", &[], "a key that is not known"),
        ("a:\n  file.managed:\n  - contents_pillar: {{ s.path }}", &[], "a key that is not known"),
        ("a:\n  file.managed:\n  - template: 'py'", &[], "has a template in py"),
        ("{{ s.a }}", &[("app/plain.sls", "a:\n  file.managed:\n  - template: mako")], "in mako"),
        ("{% extends 'app/t' %}", &[("app/t", "")], "uses `extends`"),
        (
            "{% import 'app/t' as t %}",
            &[("app/t", "{% import 'app/t' as t %}")],
            "circle of imports",
        ),
        (&branches, &[], "past the limit of 500 `elif`"),
        (&chain, &[], "nested past the limit"),
    ];
    for (state, more, reason) in rows {
        with_state(state, more).run("check --select unread-key").says("No findings").says(reason);
    }
}

#[test]
#[ignore = "needs Python with Jinja2 and PyYAML"]
fn no_key_that_real_jinja_reads_is_reported() {
    let seeds = setting("RECLINT_FORMULAS", 500).to_string();
    let mut compare = python();
    compare.arg(project("tests/formulas/compare.py")).args([BINARY, &seeds]);
    Run::of(&mut compare).exits(0).says("Jinja agrees");
}
