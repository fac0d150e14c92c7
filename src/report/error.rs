//! Why a run could not be made. A mistake in a rule file or in settings shows its source line.

use super::excerpt::{Annotation, ExcerptRenderer};
use super::location::Location;
use super::{Cleared, Gate, OutputOptions, escape};
use crate::base::error::Error;
use crate::base::span::Lines;

/// Escaped lines for standard error. The first one says all, for those who read only that.
pub fn error(error: &Error, options: OutputOptions) -> String {
    let gate = Gate::of_error(error, options);
    let first_line = escape::line(&gate.message(&format!("error: {error}"))) + "\n";
    match error {
        Error::Refused(_) | Error::Io { .. } => first_line,
        Error::Invalid { path, text, span, .. } => {
            let location = Location::in_text(path.clone(), text, &Lines::new(text), *span, &gate);
            first_line + &source_line(&location, options.color).unwrap_or_default()
        }
    }
}

/// Without its source line, and not yet escaped.
pub fn error_message(error: &Error, options: OutputOptions) -> Cleared<String> {
    Gate::of_error(error, options).message(&error.to_string())
}

fn source_line(location: &Location, color: bool) -> Option<String> {
    // miette always starts with a line for the message, which has been given already.
    let annotation = Annotation::new(location, miette::Severity::Error, "");
    let drawn = ExcerptRenderer::new(color).draw(&annotation).ok()?;
    let (_message_line, excerpt) = drawn.split_once('\n')?;
    Some(excerpt.to_owned())
}

#[cfg(test)]
mod tests {
    use super::{OutputOptions, error};
    use crate::base::error::Error;
    use crate::base::span::{Problem, Span};

    const PLAIN: OutputOptions = OutputOptions { color: false, show_secrets: false };

    fn mistake(text: &str, span: Span) -> Error {
        Error::invalid("r.yml", text, Problem::new(span, "wrong"))
    }

    fn lines_for(text: &str, marked: &str) -> Vec<String> {
        let start = text.rfind(marked).unwrap();
        let report = error(&mistake(text, Span::new(start, start + marked.len())), PLAIN);
        report.lines().map(|line| line.trim_end().to_owned()).collect()
    }

    #[test]
    fn other_errors_are_one_line() {
        let colored = OutputOptions { color: true, ..PLAIN };
        assert_eq!(error(&Error::Refused("a\nb".to_owned()), colored), "error: a\\nb\n");
    }

    #[test]
    fn a_byte_order_mark_and_line_ends_are_not_shown() {
        let expected =
            ["error: r.yml:1:4: wrong", "   ╭─[r.yml:1:4]", " 1 │ a: bc", "   ·    ──", "   ╰────"];
        for text in ["a: bc", "\u{feff}a: bc\r\nd: e\r\n", "a: bc\rd: e"] {
            assert_eq!(lines_for(text, "bc"), expected, "{text:?}");
        }
        assert_eq!(lines_for("a: bc\r\n  d\r\n", "bc\r\n  d"), expected);
    }

    #[test]
    fn control_characters_are_spelled_out_and_count_as_one_column() {
        let lines = lines_for("\u{1b}: x", "x");
        assert_eq!(lines[1..4], ["   ╭─[r.yml:1:4]", " 1 │ \\u{1b}: x", "   ·         ─"]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_mistake() {
        let lines = lines_for(&format!("{0}x{0}", "é".repeat(100_000)), "x");
        assert_eq!(lines[1], "   ╭─[r.yml:1:100001]");
        assert_eq!(lines[2], format!(" 1 │ {}x{}", "é".repeat(120), "é".repeat(199)));
        assert_eq!(lines[3], format!("   · {}─", " ".repeat(120)));
    }

    #[test]
    fn the_end_of_the_file_is_pointed_at() {
        assert_eq!(lines_for("a: [", "")[1..4], ["   ╭─[r.yml:1:5]", " 1 │ a: [", "   ·     ▲"]);
        assert_eq!(lines_for("a: [\n", "")[1..4], ["   ╭─[r.yml:2:1]", " 2 │", "   · ▲"]);
        assert_eq!(lines_for("", "")[1..4], ["   ╭─[r.yml:1:1]", " 1 │", "   · ▲"]);
    }

    #[test]
    fn every_span_gives_an_excerpt() {
        let text = "\u{feff}é\t##[\u{7}\r\n\u{301}日\r\n";
        for start in 0..text.len() + 2 {
            for end in start..text.len() + 2 {
                let report = error(&mistake(text, Span::new(start, end)), PLAIN);
                assert_eq!(report.lines().count(), 5, "{start}..{end}: {report}");
            }
        }
    }
}
