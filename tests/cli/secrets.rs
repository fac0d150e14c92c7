//! Plants secrets in many spellings and places, and looks for them in every report.

use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

use crate::generate::pick;
use crate::support::{Sandbox, setting};

/// No piece of this length may show.
const PIECE: usize = 6;

const MIGRATE_FORMATS: [&str; 4] = ["human", "markdown", "html", "json"];
const DIFF_FORMATS: [&str; 3] = ["human", "markdown", "json"];
const CHECK_FORMATS: [&str; 6] = ["human", "concise", "json", "sarif", "github", "junit"];

/// In all of these, `A` and `B` stand for new random words, and `N` for a new number.
const SPELLINGS: [&str; 11] = [
    "A",
    "N",
    "0N",
    "'A''B'",
    r#""A\"B\\é""#,
    r#""A\tB\x41""#,
    "'A <&> `B`'",
    "|\n      A\n      B",
    ">-\n      A\n      B",
    "A\n      B",
    "!!str A",
];

/// Members of the map `app`. `V` is a spelling, and `K` tells the keys of one place from others.
const PLACES: [&str; 13] = [
    "password_K: V",
    "password_K: V\n    password_K: second-B",
    "apiKeys_K:\n    - V",
    "secrets_K:\n     db: V",
    "plain_K: V\n    token_K: ${app:plain_K}",
    "plain_K: &anchor_K V\n    token_K: *anchor_K",
    "token_K: V\n    url_K: 'db://app:${app:token_K}@host'\n    copy_K: ${app:token_K}",
    "token_K: [V_FLOW]\n    text_K: in ${app:token_K} it is",
    "env_K:\n    - {name: DB_PASSWORD, value: A}",
    "env_K:\n    - DB_PASSWORD=A",
    "url_K: amqp://app:A@host/queue",
    "psk_K: A  # the same as A\n    # and A again\n    long_K: PADDING A",
    "flow_K: {user: shop, password: A, mode: 0640}",
];

/// Lines of a class that keep it from parsing.
const MISTAKES: [&str; 11] = [
    "password: !A",
    "password: !!A",
    "password: !A%41B",
    "password: *A.B",
    "password: !!int A",
    r#"password: "A\qB""#,
    "password: 'A'B'",
    "password: A: B",
    "password: @A",
    r#"db: {user: shop, password: "A\qB"}"#,
    "env:\n  - name: DB_PASSWORD\n    value: *A",
];

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^A-Z_])([ABN])($|[^A-Z_])").unwrap());

struct Planter {
    rng: Rng,
    /// The words and numbers that secrets are made of.
    planted: Vec<String>,
}

impl Planter {
    fn new(seed: u64) -> Planter {
        Planter { rng: Rng::with_seed(seed), planted: Vec::new() }
    }

    fn fill(&mut self, template: &str) -> String {
        let mut word = || {
            let letters: String =
                (0..9).map(|_| *pick(&mut self.rng, b"qzxjkvw") as char).collect();
            format!("{letters}{}", self.rng.u8(..10))
        };
        let (first, second) = (word(), word());
        let number: String = (0..10).map(|_| self.rng.char('1'..='7')).collect();
        // After a `0`, YAML reads it as octal, and a message gives it in decimal.
        if template.contains("0N") {
            self.planted.push(u64::from_str_radix(&number, 8).unwrap().to_string());
        }

        let mut text = template.to_owned();
        while let Some(found) = MARKER.captures(&text).and_then(|found| found.get(2)) {
            let secret = match found.as_str() {
                "A" => &first,
                "B" => &second,
                _ => &number,
            };
            self.planted.push(secret.clone());
            text = [&text[..found.start()], secret, &text[found.end()..]].concat();
        }
        text
    }

    /// The same `layout` gives the same keys and spellings, with other secrets.
    fn class(&mut self, layout: u64) -> String {
        let mut layout = Rng::with_seed(layout);
        let mut class = "parameters:\n  app:\n    title: shop\n".to_owned();
        for (number, place) in PLACES.iter().enumerate() {
            // It puts a secret where a long value or line is cut.
            let padding = "p".repeat(*pick(&mut layout, &[75, 92, 192]));
            let member = place
                .replace("V_FLOW", pick::<&str>(&mut layout, &SPELLINGS[..7]))
                .replace('V', pick::<&str>(&mut layout, &SPELLINGS))
                .replace("_K", &format!("_{number}"))
                .replace("PADDING", &padding);
            class += &format!("    {}\n", self.fill(&member));
        }
        if layout.bool() { class.replace('\n', "\r\n") } else { class }
    }

    /// `--show-secrets` must show a secret in at least one format, or the command tests nothing.
    #[track_caller]
    fn assert_hidden(&self, model: &Sandbox, command: &str, formats: &[&str]) {
        for format in formats {
            let run = model.run(&format!("{command} --format {format}"));
            assert!(run.code < 2, "{command}: {}", run.all());
            let report = run.all();
            let piece = self.piece_in(&report);
            assert_eq!(piece, None, "{command}:\n{report}\n{:#?}", model.files());
        }
        let shown = model.run(&format!("{command} --show-secrets")).omits("<hidden>").all();
        assert!(self.piece_in(&shown).is_some(), "{command} shows no secret:\n{shown}");
    }

    fn piece_in(&self, report: &str) -> Option<&str> {
        let mut pieces = Vec::new();
        for secret in &self.planted {
            pieces.extend((PIECE..=secret.len()).map(|end| &secret[end - PIECE..end]));
        }
        pieces.into_iter().find(|piece| report.contains(piece))
    }
}

fn seeds() -> impl Iterator<Item = u64> {
    let first = setting("RECLINT_SEED", 0);
    first..first + setting("RECLINT_MODELS", 3)
}

fn model_with(class: &str) -> Sandbox {
    Sandbox::new([("classes/app.yml", class), ("nodes/n.yml", "classes: [app]\n")])
}

fn write_rule(model: &Sandbox, steps: &str) {
    model.write("own/r.yml", format!("id: r\nsteps:\n{steps}"));
}

#[test]
fn a_move_shows_no_secret() {
    for seed in seeds() {
        let mut planter = Planter::new(seed);
        let class = planter.class(seed);
        let model = model_with(&class);
        planter.assert_hidden(&model, "mv app shop:app --dry-run", &MIGRATE_FORMATS);
        planter.assert_hidden(&model, "mv app:password_0 app:login --dry-run", &MIGRATE_FORMATS);

        for command in ["--format diff", "--format json --show-secrets"] {
            let shown = model.run(&format!("mv app shop:app --dry-run {command}"));
            shown.says(&planter.planted[planter.planted.len() - 1]);
        }
    }
}

#[test]
fn a_rule_shows_no_secret_that_it_writes_or_replaces() {
    for seed in seeds() {
        let mut planter = Planter::new(seed);
        let model = model_with(&planter.class(seed));
        let old = planter.planted[planter.planted.len() - 1].clone();
        let steps = [
            format!("- {{replace: {old}, with: A}}\n"),
            format!("- {{replace: {}, with: A, in: '**:password'}}\n", &old[2..]),
            "- {set: 'app:token_6', value: A}\n- {set: 'app:title', value: now A}\n".to_owned(),
            "- {add: 'app:db', value: {password: A}}\nnotice: The password is A now.\n".to_owned(),
            "- {set: 'app:env_8:*:value', value: A}\n".to_owned(),
        ];
        for step in steps {
            write_rule(&model, &planter.fill(&step));
            let command = "migrate --dry-run --rules own --rule r";
            planter.assert_hidden(&model, command, &MIGRATE_FORMATS);
        }
    }
}

#[test]
fn a_refusal_or_a_warning_shows_no_secret() {
    for seed in seeds() {
        let mut planter = Planter::new(seed);
        let model = model_with(&planter.class(seed));
        model.write("nodes/n.yml", format!("classes: [app]\n{}", planter.class(seed)));
        write_rule(&model, "- {remove: 'app:token_6', paths: nodes/**}\n");
        planter.assert_hidden(&model, "migrate --dry-run --rules own --rule r", &MIGRATE_FORMATS);

        write_rule(&model, "- {move: 'app:password_0', to: login, paths: nodes/**}\n");
        planter.assert_hidden(&model, "migrate --dry-run --rules own --rule r", &MIGRATE_FORMATS);
        let asides = model.run("migrate --dry-run --rules own --rule r --format diff").err;
        assert_eq!(planter.piece_in(&asides), None, "{asides}");
    }
}

#[test]
fn diff_shows_no_secret() {
    for seed in seeds() {
        let mut planter = Planter::new(seed);
        let class = planter.class(seed);
        let model = model_with(&class);
        model.commit();
        for changed in [planter.class(seed), class.replace("app:", "shop:")] {
            model.write("classes/app.yml", changed);
            planter.assert_hidden(&model, "diff", &DIFF_FORMATS);
        }
    }
}

#[test]
fn check_shows_no_secret() {
    for seed in seeds() {
        let mut planter = Planter::new(seed);
        let model = model_with(&planter.class(seed));
        planter.assert_hidden(&model, "check", &CHECK_FORMATS);
        write_rule(&model, "- {allow: 'app:*', values: [shop]}\n");
        planter.assert_hidden(&model, "check --rules own --select r", &CHECK_FORMATS);
    }
}

#[test]
fn a_file_that_does_not_parse_shows_no_secret() {
    let model = model_with("parameters:\n  port: 80\n");
    model.write("classes/other.yml", "parameters:\n  host: db\n");
    model.commit();
    let mut planter = Planter::new(setting("RECLINT_SEED", 0));
    for mistake in MISTAKES {
        model.write("classes/app.yml", planter.fill(&format!("parameters:\n  {mistake}\n")));
        planter.assert_hidden(&model, "check", &CHECK_FORMATS);
        for command in ["diff", "diff --format json", "mv host server --dry-run --format html"] {
            let report = model.run(command).exits(1).all();
            assert_eq!(planter.piece_in(&report), None, "{report}");
        }
    }
}
