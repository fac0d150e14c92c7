//! One line of `class_mappings`: a glob or a `/regexp/` for node names, then classes.

use regex::{Captures, Regex};

#[derive(Debug)]
pub struct Mapping {
    matcher: Matcher,
    pub classes: Vec<String>,
}

#[derive(Debug)]
enum Matcher {
    Glob(glob::Pattern),
    Regex(Regex),
}

impl Mapping {
    pub fn parse(line: &str) -> Result<Mapping, String> {
        let mapping = match line.strip_prefix('/') {
            Some(rest) => Mapping::with_regex(rest),
            None => Mapping::with_glob(line),
        };
        mapping.map_err(|cause| format!("`{line}` is not a class mapping: {cause}"))
    }

    /// `text` is what follows the opening slash.
    fn with_regex(text: &str) -> Result<Mapping, String> {
        let mut slashes = text.match_indices('/').map(|(slash, _)| slash);
        let Some(close) = slashes.find(|&slash| !text[..slash].ends_with('\\')) else {
            return Err("the closing slash is missing".to_owned());
        };
        let expression = text[..close].replace("\\\\", "\\");
        let regex = Regex::new(&expression).map_err(|error| error.to_string())?;
        Ok(Mapping { matcher: Matcher::Regex(regex), classes: words(&text[close + 1..])? })
    }

    fn with_glob(line: &str) -> Result<Mapping, String> {
        let mut words = words(line)?.into_iter();
        let mut glob = words.next().ok_or("it is empty")?;
        // Python's `*` crosses slashes anyway, and it has no special `**`.
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        let glob = glob::Pattern::new(&glob).map_err(|error| error.msg)?;
        Ok(Mapping { matcher: Matcher::Glob(glob), classes: words.collect() })
    }

    pub fn classes_for(&self, node: &str) -> Vec<String> {
        match &self.matcher {
            Matcher::Glob(glob) if glob.matches(node) => self.classes.clone(),
            Matcher::Glob(_) => Vec::new(),
            Matcher::Regex(regex) => {
                let Some(groups) = regex.captures(node) else { return Vec::new() };
                self.classes.iter().map(|class| fill_groups(class, &groups)).collect()
            }
        }
    }
}

fn words(text: &str) -> Result<Vec<String>, &'static str> {
    shlex::split(text).ok_or("a quote is not closed")
}

fn fill_groups(class: &str, groups: &Captures<'_>) -> String {
    let mut class = class.to_owned();
    // The highest number goes first, so that `\1` does not take the start of `\10`.
    for number in (1..groups.len()).rev() {
        let group = groups.get(number).map_or("", |group| group.as_str());
        class = class.replace(&format!("\\{number}"), group);
        class = class.replace(&format!("\\g<{number}>"), group);
    }
    class
}
