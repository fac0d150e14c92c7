//! Holds the shortcut for simple texts against libyaml, for the tests and the fuzzer.

use super::Style;
use super::libyaml::{Parser, Token};
use super::simple::SimpleEvents;

/// Returns whether the text is simple. If it is, libyaml must give the same events.
pub fn with_libyaml(text: &str) -> bool {
    let Some(mut simple) = SimpleEvents::read(text) else { return false };
    let mut parser = Parser::new(text);
    let mut open = Vec::new();
    loop {
        let own = simple.next();
        let Ok(real) = parser.next() else { panic!("libyaml refuses {text:?}") };
        assert_eq!(own.token, real.token, "{text:?}");
        assert!(real.properties.is_none(), "{text:?}");
        // The tree takes no other places from the events.
        match real.token {
            Token::Scalar(..) => assert_eq!(own.span, real.span, "{text:?}"),
            Token::MapStart(style) | Token::ListStart(style) => {
                assert_eq!(own.span.start, real.span.start, "{text:?}");
                open.push(style);
            }
            Token::End => {
                let is_flow = open.pop() == Some(Style::Flow);
                assert!(!is_flow || own.span == real.span, "{text:?}");
            }
            Token::StreamEnd => return true,
            Token::DocumentStart | Token::Alias(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::with_libyaml;
    use crate::syntax::reference::Syntax;
    use crate::syntax::yaml::{Flavor, build};

    const SCALARS: [&str; 22] = [
        "a", "a b", "-1", "--x", "a:b", "a#b", "${a:b}", "a - b", "'a'", "\"a: #\"", "''", "a'",
        "1", "~", "<<", "=", "a, [b]", ".5", "...", "---", "'\\d\\'", "a\\b",
    ];
    const DAMAGE: [&str; 32] = [
        " ", "  ", "\n", "\n ", ":", ": ", " :", "-", "- ", "#", " #", "'", "\"", "\\", "[", "]",
        "{", "}", "[]", "{}", "? ", "&a ", "*a", "!", "|", ">", "%", ",", "---\n", "...\n", "\t",
        "\r",
    ];

    fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
        choices[random.usize(..choices.len())]
    }

    fn line_end(random: &mut Rng) -> &'static str {
        pick(random, &["\n", "\n", "\n", " \n", " # c\n", "\n\n", "\n   # c: d\n", "\n#\n  \n"])
    }

    /// Its first line has no indentation yet.
    fn block(random: &mut Rng, column: usize, is_list: bool) -> String {
        let mut text = String::new();
        for position in 0..random.usize(1..4) {
            if position > 0 {
                text += &" ".repeat(column);
            }
            if is_list {
                text += "-";
            } else {
                text += pick(random, &SCALARS);
                text += pick(random, &[":", ":", ":", " :"]);
            }
            text += &value(random, column, is_list);
        }
        text
    }

    fn value(random: &mut Rng, column: usize, is_item: bool) -> String {
        let (deeper, is_list) = (column + random.usize(2..5), random.bool());
        let below = format!("{}{}", line_end(random), " ".repeat(deeper));
        match random.usize(..if column < 6 { 9 } else { 5 }) {
            0 => line_end(random).to_owned(),
            1 => format!(" {}{}", pick(random, &["[]", "{}"]), line_end(random)),
            2 => format!("{below}{}\n", pick(random, &SCALARS)),
            3 if !is_item => {
                let mut text = format!(" {}\n", pick(random, &["|", "|-"]));
                for _ in 0..random.usize(1..4) {
                    text += &" ".repeat(deeper + random.usize(..2) * random.usize(..3));
                    text += pick(random, &SCALARS);
                    text += line_end(random);
                }
                text
            }
            5 | 6 => below + &block(random, deeper, is_list),
            7 | 8 if is_item => " ".repeat(deeper - column - 1) + &block(random, deeper, is_list),
            7 | 8 => format!("\n{}{}", " ".repeat(column), block(random, column, true)),
            _ => format!(" {}{}", pick(random, &SCALARS), line_end(random)),
        }
    }

    #[test]
    fn a_text_that_is_taken_for_simple_has_the_events_of_libyaml() {
        let mut simple = [0; 4];
        for seed in 0..24_000 {
            let random = &mut Rng::with_seed(seed);
            let mut text = pick(random, &["", "", "---\n", "# c\n"]).to_owned();
            text += &block(random, 0, false);
            for count in &mut simple {
                *count += usize::from(with_libyaml(&text));
                let start = random.usize(..=text.len());
                let end = text.len().min(start + random.usize(..3));
                let damage = if random.bool() { pick(random, &DAMAGE) } else { "" };
                text.replace_range(start..end, damage);
            }
        }
        assert!(simple.iter().all(|count| *count > 2_000), "too few are simple: {simple:?}");
    }

    /// The tree takes plain strings from a simple text in a way of its own.
    #[test]
    fn a_simple_text_has_the_tree_that_libyaml_gives() {
        let (syntax, mut trees) = (Syntax::default(), 0);
        for seed in 0..3_000 {
            let text = block(&mut Rng::with_seed(seed), 0, false);
            if !with_libyaml(&text) {
                continue;
            }
            for flavor in [Flavor::Marked(&syntax), Flavor::Rendered("a")] {
                let own = build::parse_one(&text, flavor);
                // The accent keeps the shortcut out.
                let real = build::parse_one(&format!("{text}# é\n"), flavor);
                assert_eq!(format!("{own:?}"), format!("{real:?}"), "{text:?}");
                trees += usize::from(own.is_ok());
            }
        }
        assert!(trees > 1_000, "{trees}");
    }

    #[test]
    fn long_keys_and_deep_lists_are_left_to_libyaml() {
        assert!(with_libyaml(&format!("{}: 1", "k".repeat(1000))));
        assert!(!with_libyaml(&format!("{}: 1", "k".repeat(1025))));
        assert!(!with_libyaml(&format!("k:\n{}", "- ".repeat(100_000))));
    }
}
