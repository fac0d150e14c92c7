//! Small helpers for the wording of messages.

/// "1 node", "2 nodes", "3 classes".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "a, b, c and 4 more".
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// Cuts text that would swamp a message.
pub fn brief(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let reach = if word.len() < 5 { 1 } else { 2 };
    let letters = |text: &str| text.bytes().fold(0u64, |set, byte| set | 1 << (byte % 64));
    let own = letters(word);
    candidates
        .into_iter()
        .filter(|other| word.len() < 300 && other.len().abs_diff(word.len()) <= reach)
        // Each edit changes at most two members of the set, and the distance is costly.
        .filter(|other| (letters(other) ^ own).count_ones() as usize <= 2 * reach)
        .map(|other| (strsim::osa_distance(word, other), other))
        .filter(|&(distance, _)| (1..=reach).contains(&distance) && distance < word.len())
        .min()
        .map(|(_, other)| other)
}

/// "did you mean `x`?", or else the whole choice.
pub fn suggest(word: &str, choices: &[&str]) -> String {
    match closest(word, choices.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("expected one of: {}", choices.join(", ")),
    }
}

/// One word of a shell command, so that a file name can never become a second command.
pub fn shell_word(text: &str) -> String {
    let text = if text.starts_with('-') { format!("./{text}") } else { text.to_owned() };
    shlex::try_quote(&text).map(|quoted| quoted.into_owned()).unwrap_or_default()
}
