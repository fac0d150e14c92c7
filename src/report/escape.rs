//! Keeps users' text from acting as markup or as a command, in each format.

/// Characters that steer a terminal, or reorder what it shows.
pub fn is_unsafe(letter: char) -> bool {
    (letter.is_control() && letter != '\t')
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out control characters, and breaks the older form of a CI runner's commands.
pub fn text(raw: &str) -> String {
    let mut out = String::with_capacity(raw.len());
    for letter in raw.chars() {
        if is_unsafe(letter) { out.extend(letter.escape_default()) } else { out.push(letter) }
    }
    out.replace("##[", "##\\[")
}

/// A whole line. A CI runner takes one that starts with `::` for a command.
pub fn line(raw: &str) -> String {
    let safe = text(raw);
    if safe.trim_start().starts_with("::") { safe.replacen("::", "\\::", 1) } else { safe }
}

/// For HTML and XML, in content and in attributes.
pub fn markup(raw: &str) -> String {
    line(raw)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// A message in which backticks mark code, by the two ways to write its parts.
pub fn message(raw: &str, plain: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let parts: Vec<&str> = raw.split('`').collect();
    // Backticks that do not pair up around words are the user's own, and must all be shown.
    let opens =
        |before: &str, first: bool| (first && before.is_empty()) || before.ends_with([' ', '(']);
    let closes = |after: &str| !after.starts_with(|c: char| !" .,;:)?".contains(c));
    let paired = parts.len() % 2 == 1
        && (1..parts.len()).step_by(2).all(|at| {
            opens(parts[at - 1], at == 1) && !parts[at].is_empty() && closes(parts[at + 1])
        });
    if !paired {
        return plain(raw);
    }
    parts
        .iter()
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { code(part) } else { plain(part) })
        .collect()
}

pub fn html_code(raw: &str) -> String {
    format!("<code>{}</code>", markup(raw))
}

pub fn html_message(raw: &str) -> String {
    message(raw, markup, html_code)
}

/// Character references work wherever Markdown allows text, tables and HTML included.
pub fn markdown_text(raw: &str) -> String {
    let text = line(raw).replace("://", "\u{1}");
    let safe = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\u{1}' => "&#58;//".to_owned(),
        _ if "\\`*_[]|&~$@!#".contains(letter) => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(safe).collect()
}

pub fn markdown_code(raw: &str) -> String {
    match raw.contains(['`', '|', '<', '\\']) || raw.is_empty() {
        true => format!("<code>{}</code>", markdown_text(raw)),
        false => format!("`{}`", text(raw)),
    }
}

pub fn markdown_message(raw: &str) -> String {
    message(raw, markdown_text, markdown_code)
}

/// A fence that is longer than any run of backticks in the lines.
pub fn markdown_block(language: &str, lines: &[String]) -> String {
    let longest = lines
        .iter()
        .flat_map(|line| line.split(|letter| letter != '`'))
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!(
        "{fence}{language}\n{}{fence}\n",
        lines.iter().map(|own| line(own) + "\n").collect::<String>()
    )
}

/// JSON allows some characters in strings that are unsafe on a terminal or in a CI log.
pub fn json(encoded: &str) -> String {
    let mut out = String::with_capacity(encoded.len() + 1);
    for letter in encoded.chars() {
        if is_unsafe(letter) && letter != '\n' {
            out += &format!("\\u{:04x}", u32::from(letter))
        } else {
            out.push(letter)
        }
    }
    out.replace("##[", "##\\u005b") + "\n"
}
