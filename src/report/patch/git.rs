//! An exact patch, as git writes and applies it. It hides and escapes nothing.

use super::{Sign, hunks, split_lines};

const CONTEXT_LINES: usize = 3;

/// A file before or after its edits.
#[derive(Clone, Copy)]
pub struct PatchSide<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

pub fn git_patch(old: PatchSide<'_>, new: PatchSide<'_>) -> String {
    let mut patch = header(old.path, new.path);
    if old.path != new.path {
        patch += &format!("rename from {}\nrename to {}\n", quoted(old.path), quoted(new.path));
    }
    patch + &body(Some(old), Some(new))
}

pub fn git_creation(new: PatchSide<'_>) -> String {
    header(new.path, new.path) + "new file mode 100644\n" + &body(None, Some(new))
}

pub fn git_deletion(old: PatchSide<'_>) -> String {
    header(old.path, old.path) + "deleted file mode 100644\n" + &body(Some(old), None)
}

/// The hunks alone, with no names of files.
pub fn git_hunks(old: &str, new: &str) -> String {
    let mut hunks = String::new();
    write_hunks(&mut hunks, &split_lines(old), &split_lines(new));
    hunks
}

fn header(old_path: &str, new_path: &str) -> String {
    let (old, new) = (quoted(&format!("a/{old_path}")), quoted(&format!("b/{new_path}")));
    format!("diff --git {old} {new}\n")
}

/// A side is `None` where the file does not exist.
fn body(old: Option<PatchSide<'_>>, new: Option<PatchSide<'_>>) -> String {
    let [old_text, new_text] = [old, new].map(|side| side.map_or("", |side| side.text));
    if old_text == new_text {
        return String::new();
    }
    let name = |folder: &str, side: Option<PatchSide<'_>>| match side {
        Some(side) => terminated(&quoted(&format!("{folder}/{}", side.path))),
        None => "/dev/null".to_owned(),
    };
    format!("--- {}\n+++ {}\n{}", name("a", old), name("b", new), git_hunks(old_text, new_text))
}

fn write_hunks(patch: &mut String, old: &[&str], new: &[&str]) {
    let mut section = "";
    let mut previous_start = 0;
    // How many lines the earlier hunks have in each text.
    let mut old_lines_in_hunks = 0;
    let mut new_lines_in_hunks = 0;
    for hunk in hunks(old, new, CONTEXT_LINES) {
        let above = old.get(previous_start..hunk.old_start).unwrap_or_default();
        section = last_top_level_key(above).unwrap_or(section);
        previous_start = hunk.old_start;

        let new_start = (hunk.old_start + new_lines_in_hunks).saturating_sub(old_lines_in_hunks);
        let old_range = range(hunk.old_start, hunk.old_length());
        let new_range = range(new_start, hunk.new_length());
        *patch += format!("@@ -{old_range} +{new_range} @@ {section}").trim_end();
        patch.push('\n');
        old_lines_in_hunks += hunk.old_length();
        new_lines_in_hunks += hunk.new_length();

        for line in &hunk.lines {
            let text = if line.sign == Sign::Added { new[line.index] } else { old[line.index] };
            patch.push(line.sign.symbol());
            *patch += text;
            if !text.ends_with('\n') {
                *patch += "\n\\ No newline at end of file\n";
            }
        }
    }
}

/// What a hunk's header shows to say where it is: the key with its colon, and never its value.
fn last_top_level_key<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let starts_key = |letter: char| letter.is_ascii_alphabetic() || letter == '_';
    let line = lines.iter().rfind(|line| line.starts_with(starts_key))?;
    let key = line.split_inclusive(':').next()?;
    Some(key.trim_end())
}

/// Lines count from 1, and an empty range names the line before it.
fn range(start_index: usize, length: usize) -> String {
    match length {
        0 => format!("{start_index},0"),
        1 => format!("{}", start_index + 1),
        _ => format!("{},{length}", start_index + 1),
    }
}

/// Git's quoting for a path with unusual bytes.
fn quoted(path: &str) -> String {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    if path.bytes().all(is_plain) {
        return path.to_owned();
    }

    let mut spelled = String::new();
    for byte in path.bytes() {
        if is_plain(byte) {
            spelled.push(char::from(byte));
        } else {
            spelled += &format!("\\{byte:03o}");
        }
    }
    format!("\"{spelled}\"")
}

/// A tab shows where a name with spaces ends.
fn terminated(name: &str) -> String {
    if name.contains(' ') { format!("{name}\t") } else { name.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::{PatchSide, git_patch};

    fn headers(old: &str, new: &str) -> Vec<String> {
        let patch =
            git_patch(PatchSide { path: "f", text: old }, PatchSide { path: "f", text: new });
        patch.lines().filter(|line| line.starts_with("@@")).map(str::to_owned).collect()
    }

    #[test]
    fn a_later_hunk_starts_where_the_earlier_ones_have_moved_it() {
        let middle = "  b: 1\n  c: 1\n  d: 1\n  e: 1\n  f: 1\n  g: 1\n  h: 1\n";
        let old = format!("top: # note\n  x: 1\n  y: 1\n{middle}  z: 1\n");
        let new = format!("top: # note\n{middle}  z: 2\n");
        assert_eq!(headers(&old, &new), ["@@ -1,6 +1,4 @@", "@@ -8,4 +6,4 @@ top:"]);
    }

    #[test]
    fn an_empty_side_has_an_empty_range() {
        assert_eq!(headers("", "a: 1\n"), ["@@ -0,0 +1 @@"]);
        assert_eq!(headers("a: 1\n", ""), ["@@ -1 +0,0 @@"]);
    }
}
