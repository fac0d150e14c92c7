//! Files as people save them, bad input, and the limits.

use serde_json::{Value, json};

use crate::support::{Sandbox, items};

fn in_flow_style(text: &str) -> String {
    serde_yaml::from_str::<Value>(text).unwrap().to_string()
}

fn with_double_indent(text: &str) -> String {
    let mut wider = String::new();
    for line in text.lines() {
        let indent = &line[..line.len() - line.trim_start().len()];
        wider += &format!("{indent}{line}\n");
    }
    wider
}

/// Returns the findings without their lines, and the nodes after a migration.
fn check_and_migrate(model: &Sandbox) -> Value {
    let report = model.run("check --format json").exits(1).json();
    let mut findings = Vec::new();
    for finding in items(&report["findings"]) {
        findings.push(json!([finding["path"], finding["message"], finding["nodes"]]));
    }
    model.run("migrate").exits(0);
    json!({"findings": findings, "nodes": model.render()})
}

#[test]
fn other_ways_of_saving_give_the_same_results() {
    let ways: [fn(&str) -> String; 8] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| format!("---\n{text}...\n"),
        |text| format!("# déjà vu ✓\n{}", text.trim_end()),
        |text| text.replace('\n', "  \n"),
        with_double_indent,
        in_flow_style,
    ];
    let expected = check_and_migrate(&Sandbox::example());
    for way in ways {
        let model = Sandbox::example();
        for (path, text) in model.files() {
            model.write(&path, way(&text));
        }
        assert_eq!(check_and_migrate(&model), expected, "{}", way("a:\n  b: 1\n"));
    }
}

#[test]
fn names_and_keys_may_have_accents() {
    let accents = Sandbox::new([
        ("classes/zürich/é.yml", "parameters: {ü: '${ö}', größe: 0644}\n"),
        ("nodes/n.yml", "classes: [zürich.é]\nparameters: {ö: 1}\n"),
    ]);
    accents
        .run("check --format concise")
        .exits(0)
        .says("classes/zürich/é.yml:1:32: warning[yaml-typing]");
    accents.run("mv ö ä").exits(0);
    assert_eq!(accents.read("classes/zürich/é.yml"), "parameters: {ü: '${ä}', größe: 0644}\n");
}

#[test]
fn text_that_is_not_utf8_is_named_and_left_alone() {
    let utf16: Vec<u8> =
        "\u{feff}parameters: {}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let model = Sandbox::new([
        ("classes/wide.yml", utf16.clone()),
        ("classes/bare.yml", utf16[2..].to_vec()),
        ("classes/latin.yml", b"parameters:\n  city: Z\xfcrich\n".to_vec()),
    ]);
    let run = model
        .run("check --format concise")
        .exits(1)
        .says("classes/latin.yml:2:10: error[yaml-syntax]");
    assert_eq!(run.out.lines().filter(|line| line.contains("UTF-8")).count(), 3, "{}", run.out);
    model.run("migrate").exits(1).says("classes/wide.yml:1");
    assert_eq!(std::fs::read(model.path("classes/wide.yml")).unwrap(), utf16);
}

/// Returns the keys `k1` to `k59`. `value` makes each value from the number of the key before.
fn doubling(value: fn(usize) -> String) -> String {
    (1..60).map(|n| format!("  k{n}: {}\n", value(n - 1))).collect()
}

#[test]
fn input_past_a_limit_is_refused_by_name_within_a_gibibyte() {
    let bombs = [
        format!("  k: {}\n", "x".repeat(17 << 20)),
        format!("  k: {}\n", "[".repeat(100_000)),
        format!("  k: '{}'\n", "${".repeat(100_000)),
        format!("  k0: &a0 [x]\n{}", doubling(|n| format!("&a{} [*a{n}, *a{n}]", n + 1))),
        format!("  k0: [x]\n{}", doubling(|n| format!("['${{k{n}}}', '${{k{n}}}']"))),
        format!("  k0: text\n{}", doubling(|n| format!("${{k{n}}}${{k{n}}}"))),
        format!(
            "  k0: {{}}\n{}",
            doubling(|n| format!("{{a: '${{k{n}}}', b: 'x${{k{n}}}', c: '${{k{n}}}'}}"))
        ),
        (0..390)
            .map(|n| format!("  k{n}: ${{{}k{}{}\n", "${".repeat(190), n + 1, "}".repeat(191)))
            .collect(),
        (0..5000).map(|n| format!("  k{n}: ${{k{}}}\n", n + 1)).collect(),
    ];
    for bomb in bombs {
        let model = Sandbox::new([
            ("classes/bomb.yml", format!("parameters:\n{bomb}")),
            ("nodes/n.yml", "classes: [bomb]\n".into()),
        ]);
        for command in ["check --format concise", "render"] {
            model
                .shell(&format!("ulimit -v 1048576; reclint --jobs 2 {command}"))
                .exits(1)
                .says("classes/bomb.yml:")
                .says("limit of");
        }
    }
}

#[test]
fn a_long_chain_of_includes_is_refused() {
    let chain = Sandbox::new(
        (0..600).map(|n| (format!("classes/c{n}.yml"), format!("classes: [c{}]\n", n + 1))),
    );
    chain
        .run("check classes/c0.yml --format concise")
        .exits(1)
        .says("past the limit of 500 levels");
}

#[test]
fn odd_things_on_disk_are_findings() {
    let model = Sandbox::new([
        ("classes/a/b.yml", "parameters: {}\n"),
        ("nodes/n.yml", "classes: [gone, pipe]\n"),
    ]);
    model
        .shell("ln -s nowhere classes/gone.yml; mkfifo classes/pipe.yml; ln -s .. classes/a/loop")
        .exits(0);
    assert_eq!(
        model.findings(""),
        ["classes/gone.yml:1 bad-structure", "classes/pipe.yml:1 bad-structure"]
    );
    model.run("check").exits(1).says("the link classes/a/loop leads back");
    model.shell("rm classes/gone.yml classes/pipe.yml classes/a/loop nodes/n.yml; chmod 0 classes/a/b.yml").exits(0);
    // Root may read anything, unless it gives that up.
    let drop_rights =
        "$([ $(id -u) = 0 ] && echo setpriv --bounding-set=-dac_override,-dac_read_search)";
    model
        .shell(&format!("{drop_rights} reclint check"))
        .exits(1)
        .says("classes/a/b.yml")
        .says("cannot be read: Permission denied");
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_disk_is() {
    let model = Sandbox::new([
        ("classes/a.yml", format!("parameters:\n  l: [{}]\n", "item, ".repeat(50_000))),
        ("nodes/n.yml", "classes: [a]\n".into()),
    ]);
    assert_eq!(model.shell("set -o pipefail; reclint render | head -n 1").exits(0).all(), "n:\n");
    if cfg!(target_os = "linux") {
        model.shell("reclint render > /dev/full").exits(2).says("standard output");
    }
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    let model = Sandbox::example();
    // No machine has the addresses for a stack of this size, which the smaller threads then ask for.
    let script = format!("RUST_MIN_STACK={} reclint check", 1_u64 << 60);
    model.shell(&script).exits(2).says("cannot start threads");
}
