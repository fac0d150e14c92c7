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
        let (name, prefix) = text.strip_suffix(".*").map_or((text, false), |name| (name, true));
        let bad = |part: &str| {
            part.is_empty() || part.contains(|c: char| "/\\* ".contains(c) || c.is_control())
        };
        match name.split('.').any(bad) {
            true => Err(format!(
                "`{text}` is not a class name: write it whole, with dots, as `cluster.blue.infra` or `cluster.blue.*`"
            )),
            false => Ok(ClassPattern { name: name.to_owned(), prefix }),
        }
    }

    /// What follows the pattern's name in `class`, with its dot.
    fn rest<'a>(&self, class: &'a str, folder: bool) -> Option<&'a str> {
        let rest = class.strip_prefix(&self.name)?;
        (if rest.is_empty() {
            !self.prefix || folder
        } else {
            self.prefix && rest.starts_with('.')
        })
        .then_some(rest)
    }

    pub fn matches(&self, class: &str) -> bool {
        self.rest(class, false).is_some()
    }
}

impl Renaming {
    pub fn new(
        from: ClassPattern,
        to: ClassPattern,
        moves_files: bool,
    ) -> Result<Renaming, String> {
        if from.prefix != to.prefix {
            return Err("either both class names end in `.*`, or neither does".to_owned());
        } else if from.name == to.name {
            return Err("the old and the new class name are the same".to_owned());
        } else if moves_files
            && (to.name.contains(['$', '<', '{'])
                || to.name.ends_with(".init")
                || to.name.split('.').any(|part| part == "CVS"))
        {
            return Err(format!("no file can have the class name `{}`", to.name));
        }
        Ok(Renaming { folder: moves_files, from, to })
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
