//! The tree of a JSON text, against serde_json's values.

use fastrand::Rng;

use super::{parse, written_offsets};
use crate::syntax::yaml::emit::JSON;

/// Pieces of a string as JSON spells them.
const PIECES: [&str; 12] = [
    "a",
    "é",
    "😀",
    "\\\\",
    "\\\\u",
    "\\\\udev",
    "\\\"",
    "\\/",
    "\\n",
    "\\u0000",
    "\\ud83d\\ude00",
    "\u{7f}",
];
const WORDS: [&str; 8] = ["null", "true", "0", "-7", "1.5", "1E2", "2e-3", "-0.0"];
const SPACES: [&str; 5] = ["", " ", "\t", "\n", "\r\n"];

fn string(random: &mut Rng) -> String {
    let pieces: String = (0..random.usize(..4)).filter_map(|_| random.choice(PIECES)).collect();
    format!("\"{pieces}\"")
}

fn value(random: &mut Rng, depth: usize) -> String {
    let space = random.choice(SPACES).unwrap();
    let kind = random.u8(..if depth < 3 { 4 } else { 2 });
    let mut members = Vec::new();
    for _ in 0..if kind < 2 { 0 } else { random.usize(..4) } {
        let key = if kind == 2 { format!("{}{space}:", string(random)) } else { String::new() };
        members.push(format!("{space}{key}{}{space}", value(random, depth + 1)));
    }
    match kind {
        0 => string(random),
        1 => random.choice(WORDS).unwrap().to_owned(),
        2 => format!("{{{}}}", members.join(",")),
        _ => format!("[{}]", members.join(",")),
    }
}

#[test]
fn random_texts_have_the_values_that_serde_json_gives() {
    let decode = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        let text = value(&mut random, 0);
        parse(&text).unwrap().each_written(&mut |node| {
            assert_eq!(decode(&JSON.flow(&node.to_value())), decode(node.span.of(&text)), "{text}");
        });
    }
}

#[test]
fn each_decoded_byte_leads_to_its_spelling() {
    let offsets = written_offsets(r#""a\\\ud83d\ude00é""#, "a\\😀é");
    assert_eq!(offsets, [1, 2, 4, 4, 4, 4, 16, 16, 18]);
}

#[test]
fn half_a_surrogate_pair_is_refused_at_its_place() {
    let problem = parse(r#"["a", "\ud83d"]"#).unwrap_err();
    assert!((6..15).contains(&problem.span.start), "{}", problem.span.start);
}
