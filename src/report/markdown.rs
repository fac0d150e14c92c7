//! The pieces of a Markdown report. Each takes raw text, and keeps it from acting as markup.

use super::escape;
use super::message::{self, MessagePart};

/// GitHub refuses a comment of more than 65,536 characters.
pub const COMMENT_BYTES: usize = 65_000;

/// Character references work wherever Markdown allows text, tables and HTML included.
pub fn text(raw: &str) -> String {
    let mut safe = String::with_capacity(raw.len());
    for letter in escape::line(raw).chars() {
        match letter {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '&' | '~' | '$' | '@' | '!' | '#' => {
                safe += &format!("&#{};", u32::from(letter));
            }
            _ => safe.push(letter),
        }
    }
    // An address would become a link.
    safe.replace("://", "&#58;//")
}

pub fn code(raw: &str) -> String {
    if raw.is_empty() || raw.contains(['`', '|', '<', '\\']) {
        return format!("<code>{}</code>", text(raw));
    }
    format!("`{}`", escape::text(raw))
}

/// A message in which backticks mark code.
pub fn message(raw: &str) -> String {
    let mut out = String::new();
    for part in message::parts(raw) {
        match part {
            MessagePart::Text(words) => out += &text(words),
            MessagePart::Code(words) => out += &code(words),
        }
    }
    out
}

/// The fence is longer than any run of backticks in the lines.
pub fn block(language: &str, lines: &[String]) -> String {
    let mut fence_length = 3;
    let mut body = String::new();
    for line in lines {
        for backticks in line.split(|letter| letter != '`') {
            fence_length = fence_length.max(backticks.len() + 1);
        }
        body += &escape::line(line);
        body.push('\n');
    }

    let fence = "`".repeat(fence_length);
    format!("{fence}{language}\n{body}{fence}\n")
}

/// `body` is Markdown already.
pub fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{}</summary>\n\n{body}</details>\n\n", escape::markup(summary))
}

pub fn table_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| text(cell.as_ref())).collect();
    format!("| {} |\n", cells.join(" | "))
}

#[cfg(test)]
mod tests {
    use super::{block, message};

    #[test]
    fn a_message_makes_no_link_mention_or_tag() {
        assert_eq!(
            message("`a` or `b|c` at http://x <i> @y"),
            "`a` or <code>b&#124;c</code> at http&#58;//x &lt;i&gt; &#64;y"
        );
    }

    #[test]
    fn no_line_closes_its_block() {
        assert_eq!(block("diff", &["````".to_owned()]), "`````diff\n````\n`````\n");
    }
}
