//! Class names in rules: one class, or `a.*` for all below a prefix.

use std::fmt;

use crate::base::wording;

#[derive(Clone, Debug)]
pub struct ClassPattern {
    pub name: String,
    pub prefix: bool,
}

#[derive(Clone, Debug)]
pub struct Renaming {
    pub from: ClassPattern,
    pub to: ClassPattern,
}

impl ClassPattern {
    pub fn parse(text: &str) -> Result<ClassPattern, String> {
        let name = text.strip_suffix(".*").unwrap_or(text);
        if !name.split('.').all(is_name_part) {
            return Err(format!(
                "`{text}` is not a class name: write it whole, with dots, as `cluster.blue.infra` or `cluster.blue.*`"
            ));
        }
        Ok(ClassPattern { name: name.to_owned(), prefix: text.ends_with(".*") })
    }

    /// A prefix does not match the class of its own name.
    pub fn matches(&self, class: &str) -> bool {
        match class.strip_prefix(&self.name) {
            Some(rest) if self.prefix => rest.starts_with('.'),
            Some(rest) => rest.is_empty(),
            None => false,
        }
    }

    /// A folder moves with its `init.yml`, which has the name of the folder itself.
    pub fn covers(&self, class: &str) -> bool {
        self.matches(class) || self.name == class
    }

    /// A pattern that is spelt almost the same, and that matches one of these classes.
    pub fn similar<'c>(&self, classes: impl IntoIterator<Item = &'c str>) -> Option<String> {
        if !self.prefix {
            return wording::closest(&self.name, classes).map(str::to_owned);
        }
        let mut folders = Vec::new();
        for class in classes {
            folders.extend(class.match_indices('.').map(|(dot, _)| &class[..dot]));
        }
        wording::closest(&self.name, folders).map(|folder| format!("{folder}.*"))
    }
}

impl fmt::Display for ClassPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.name, if self.prefix { ".*" } else { "" })
    }
}

fn is_name_part(part: &str) -> bool {
    !part.is_empty() && !part.contains(|c: char| "/\\* ".contains(c) || c.is_control())
}

fn can_name_a_file(class: &str) -> bool {
    !class.contains(['$', '<', '{'])
        && !class.ends_with(".init")
        && !class.split('.').any(|part| part == "CVS")
}

impl Renaming {
    /// A renaming in the lists of includes alone.
    pub fn of_includes(from: ClassPattern, to: ClassPattern) -> Result<Renaming, String> {
        if from.prefix != to.prefix {
            return Err("either both class names end in `.*`, or neither does".to_owned());
        }
        if from.name == to.name {
            return Err("the old and the new class name are the same".to_owned());
        }
        Ok(Renaming { from, to })
    }

    /// A renaming that moves the files of the classes too.
    pub fn of_files(from: ClassPattern, to: ClassPattern) -> Result<Renaming, String> {
        let renaming = Renaming::of_includes(from, to)?;
        if !can_name_a_file(&renaming.to.name) {
            return Err(format!("no file can have the class name `{}`", renaming.to.name));
        }
        Ok(renaming)
    }
}
