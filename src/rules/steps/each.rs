//! The field `each`, with which one step stands for a step for each cluster.

use std::collections::BTreeSet;

use glob::Pattern;

use super::Step;
use crate::base::data::Value;
use crate::base::error::{Error, Result};
use crate::base::key::Key;
use crate::base::span::Problem;
use crate::config::{self, Field, Globs};
use crate::model::Model;
use crate::rules::RuleSource;
use crate::syntax::yaml::emit::Literal;

/// ```yaml
/// - set: domain
///   value: <cluster>.example
///   paths: classes/cluster/<cluster>/init.yml
///   each: <cluster>
/// ```
pub struct Each {
    placeholder: String,
    /// The whole step.
    written: Literal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum KnownPaths {
    All,
    /// An earlier step moves classes.
    BeforeMoves,
}

impl Each {
    pub(super) fn read(
        step: Field<'_>,
        placeholder: &str,
        checked: &Step,
    ) -> std::result::Result<Each, Problem> {
        let field = step.field("each");
        if !checked.action.edits() {
            return Err(field.problem("`each` goes only with a step that edits"));
        }
        let globs = &checked.paths.patterns;
        if globs.is_empty() || globs.iter().any(|glob| NamePlace::of(glob, placeholder).is_none()) {
            return Err(field.problem(format!(
                "each glob of `paths` must have `{placeholder}` in the name of a folder or a file, \
                 with no wildcard in that name and no `**` before it"
            )));
        }
        let mut written = step.literal();
        written.value.take(&Key::parse("each"));
        Ok(Each { placeholder: placeholder.to_owned(), written })
    }

    /// What the placeholder stands for in the files that the globs match. Where classes move first,
    /// only the path up to the name is known beforehand.
    fn names(&self, globs: &Globs, model: &Model, paths: KnownPaths) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for glob in &globs.patterns {
            let Some(place) = NamePlace::of(glob, &self.placeholder) else { continue };
            let parts = if paths == KnownPaths::All { usize::MAX } else { place.position + 1 };
            let known = glob.as_str().split('/').take(parts).collect::<Vec<_>>().join("/");
            let known = Globs::new(Pattern::new(&known).into_iter().collect());
            for (_, file) in model.iter() {
                let path = file.path().as_str();
                if let Some(name) = place.name_in(path)
                    && !names.contains(name)
                    && self.fill_globs(&known, name).matches(path)
                {
                    names.insert(name.to_owned());
                }
            }
        }
        names
    }

    /// A name may hold what would be a wildcard.
    fn fill_globs(&self, globs: &Globs, name: &str) -> Globs {
        let fill = |glob: &Pattern| {
            Pattern::new(&glob.as_str().replace(&self.placeholder, &Pattern::escape(name))).ok()
        };
        Globs::new(globs.patterns.iter().filter_map(fill).collect())
    }

    fn fill(&self, step: &Step, name: &str) -> Result<Step> {
        let mut filled = self.written.with_texts(&|text| text.replace(&self.placeholder, name));
        // The globs are filled apart from the rest.
        filled.value.take(&Key::parse("except"));
        filled.value.put(&Key::parse("paths"), Value::text("."));
        let emitter = filled.emitter();
        let source = RuleSource::WITHOUT_FILES;
        let read = config::read("", &emitter.flow(&filled.value), |own| Step::read(own, &source));
        match read {
            Ok(own) => Ok(Step {
                paths: self.fill_globs(&step.paths, name),
                except: self.fill_globs(&step.except, name),
                each: step.each.clone(),
                ..own
            }),
            Err(Error::Invalid { message, .. }) => Err(Error::Refused(format!(
                "`{name}` cannot stand for `{}`: {message}; leave it out with `except`",
                self.placeholder
            ))),
            Err(other) => Err(other),
        }
    }
}

/// Where a glob has the placeholder first.
struct NamePlace<'a> {
    /// Among the parts of a path.
    position: usize,
    before: &'a str,
    after: &'a str,
}

impl<'a> NamePlace<'a> {
    fn of(glob: &'a Pattern, placeholder: &str) -> Option<NamePlace<'a>> {
        for (position, part) in glob.as_str().split('/').enumerate() {
            if part == "**" || placeholder.is_empty() {
                return None;
            }
            if let Some((before, after)) = part.split_once(placeholder) {
                let is_plain = !part.contains(['*', '?', '[']) && !after.contains(placeholder);
                return is_plain.then_some(NamePlace { position, before, after });
            }
        }
        None
    }

    fn name_in<'p>(&self, path: &'p str) -> Option<&'p str> {
        let part = path.split('/').nth(self.position)?;
        part.strip_prefix(self.before)?.strip_suffix(self.after).filter(|name| !name.is_empty())
    }
}

/// The steps that a step stands for in a model. If `paths` matches nothing, it stays as it is, and
/// gets the notice that any such step gets.
pub fn expand(step: &Step, model: &Model, known: KnownPaths) -> Result<Vec<Step>> {
    let Some(each) = &step.each else { return Ok(vec![step.clone()]) };
    let names = each.names(&step.paths, model, known);
    if names.is_empty() {
        return Ok(vec![step.clone()]);
    }
    let mut steps = Vec::new();
    for name in names {
        let (paths, except) =
            (each.fill_globs(&step.paths, &name), each.fill_globs(&step.except, &name));
        let mut files = model.iter().map(|(_, file)| file.path().as_str());
        if except.is_empty()
            || known == KnownPaths::BeforeMoves
            || files.any(|path| paths.matches(path) && !except.matches(path))
        {
            steps.push(each.fill(step, &name)?);
        }
    }
    Ok(steps)
}
