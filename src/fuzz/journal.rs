//! The reader of journals, which meets whatever a repository brings.

use serde_json::json;

use crate::files::write::Journal;

/// Tries the text as a journal, and as each path in one. Returns how many of those were accepted.
pub fn try_journal(text: &str) -> usize {
    let entry = |path: &str, moves_to: Option<&str>| {
        let entry = json!({"paths": [path], "moves_to": moves_to, "before": text, "after": ""});
        json!({"entries": [entry]}).to_string()
    };
    let candidates = [text.to_owned(), entry(text, None), entry("a.yml", Some(text))];

    let mut accepted = 0;
    for candidate in candidates {
        if let Ok(decoded) = Journal::decode(candidate.as_bytes()) {
            check(&decoded.journal);
            accepted += 1;
        }
    }
    accepted
}

fn check(journal: &Journal) {
    assert!(!journal.entries.is_empty());
    for entry in &journal.entries {
        assert!(!entry.paths.is_empty());
        for path in entry.paths.iter().chain(&entry.moves_to) {
            check_path(path);
        }
    }

    let encoded = journal.encode(Default::default()).expect("a journal is JSON");
    let again = Journal::decode(&encoded).expect("a written journal can be read");
    assert_eq!(again.journal, *journal);
    assert!(Journal::decode(&encoded[..encoded.len() - 1]).is_err());
}

fn check_path(path: &str) {
    assert!(!path.is_empty() && !path.contains('\0'), "{path:?} is no path");
    assert!(!path.starts_with('/'), "{path:?} is absolute");
    assert!(!path.ends_with('/') && !path.ends_with("/.") && path != ".", "{path:?} is a folder");
    for name in path.split('/') {
        assert!(name != "..", "{path:?} may leave the model");
        let name = name.trim_end_matches(['.', ' ']);
        for forbidden in [".git", ".reclint-write", ".reclint-journal"] {
            assert!(!name.eq_ignore_ascii_case(forbidden), "{path:?} is in {forbidden}");
        }
    }
}
