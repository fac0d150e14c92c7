//! One line of `class_mappings`: a glob or a `/regexp/` for node names, then classes.

use regex::Regex;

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
        let bad =
            |cause: &dyn std::fmt::Display| format!("`{line}` is not a class mapping: {cause}");
        let words = |text: &str| shlex::split(text).ok_or_else(|| bad(&"a quote is not closed"));
        if let Some(rest) = line.strip_prefix('/') {
            let close = rest.match_indices('/').find(|(at, _)| !rest[..*at].ends_with('\\'));
            let (close, _) = close.ok_or_else(|| bad(&"the closing slash is missing"))?;
            let regex =
                Regex::new(&rest[..close].replace("\\\\", "\\")).map_err(|error| bad(&error))?;
            return Ok(Mapping {
                matcher: Matcher::Regex(regex),
                classes: words(&rest[close + 1..])?,
            });
        }
        let mut words = words(line)?.into_iter();
        let mut glob = words.next().ok_or_else(|| bad(&"it is empty"))?;
        // Python's `*` crosses slashes anyway, and it has no special `**`.
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        let glob = glob::Pattern::new(&glob).map_err(|error| bad(&error.msg))?;
        Ok(Mapping { matcher: Matcher::Glob(glob), classes: words.collect() })
    }

    pub fn classes_for(&self, node: &str) -> Vec<String> {
        match &self.matcher {
            Matcher::Glob(glob) if glob.matches(node) => self.classes.clone(),
            Matcher::Glob(_) => Vec::new(),
            Matcher::Regex(regex) => {
                let Some(groups) = regex.captures(node) else { return Vec::new() };
                let expand = |class: &String| {
                    (1..groups.len()).rev().fold(class.clone(), |class, number| {
                        let group = groups.get(number).map_or("", |group| group.as_str());
                        class
                            .replace(&format!("\\{number}"), group)
                            .replace(&format!("\\g<{number}>"), group)
                    })
                };
                self.classes.iter().map(expand).collect()
            }
        }
    }
}
