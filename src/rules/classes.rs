//! Class names in rules: one class, or `a.*` for all below a prefix.

#[derive(Clone, Debug)]
pub struct ClassPattern {
    pub name: String,
    pub prefix: bool,
}

#[derive(Clone, Debug)]
pub struct Renaming {
    pub from: ClassPattern,
    pub to: ClassPattern,
    /// A folder moves with its `init.yml`, whose name is the prefix itself.
    folder: bool,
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

    /// What follows the pattern's name in `class`, with its dot.
    /// With `folder`, a prefix also matches the class of its own name.
    fn rest<'a>(&self, class: &'a str, folder: bool) -> Option<&'a str> {
        let rest = class.strip_prefix(&self.name)?;
        let is_match = if rest.is_empty() {
            !self.prefix || folder
        } else {
            self.prefix && rest.starts_with('.')
        };
        is_match.then_some(rest)
    }

    pub fn matches(&self, class: &str) -> bool {
        self.rest(class, false).is_some()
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
        Ok(Renaming { from, to, folder: false })
    }

    /// A renaming that moves the files of the classes too.
    pub fn of_files(from: ClassPattern, to: ClassPattern) -> Result<Renaming, String> {
        let renaming = Renaming::of_includes(from, to)?;
        if !can_name_a_file(&renaming.to.name) {
            return Err(format!("no file can have the class name `{}`", renaming.to.name));
        }
        Ok(Renaming { folder: true, ..renaming })
    }

    pub fn apply(&self, class: &str) -> Option<String> {
        // With `a.*` going to `a.b.*`, a second run must leave `a.b.x` alone.
        let arrived =
            self.to.name.len() > self.from.name.len() && self.to.rest(class, true).is_some();
        self.from
            .rest(class, self.folder)
            .filter(|_| !arrived)
            .map(|rest| format!("{}{rest}", self.to.name))
    }
}
