//! Follows the data of a model through Jinja templates, without running them.
//!
//! Each expression comes to a set of `values`. Both arms of an `if` are taken, a loop's body is
//! followed until its data settles, and macros and includes are followed where they are called. A
//! use that is not understood counts as a read of all that its operands hold. So what is not known
//! hides keys that nothing reads, rather than making some up.
//!
//! | Module | Follows |
//! |---|---|
//! | `statements`, `expressions`, `comparisons` | The syntax tree |
//! | `calls`, `filters`, `salt_functions` | What takes arguments |
//! | `includes` | `include` and `import` |
//! | `objects`, `writes`, `strings` | Maps and lists; strings that are put together |
//! | `printout`, `outline`, `states` | Printed text that is read again as YAML, or as Salt states |

mod calls;
mod comparisons;
mod expressions;
mod filters;
mod includes;
mod objects;
mod outline;
mod printout;
mod salt_functions;
mod scopes;
mod sources;
mod statements;
mod states;
mod strings;
mod unparsed;
mod values;
mod writes;

use std::collections::BTreeMap;

use calls::DefinedMacro;
use foldhash::{HashMap, HashSet};
use includes::ImportedModule;
use objects::Object;
use printout::{Chunk, Printout};
use scopes::{ScopeId, Scopes};
use sources::JinjaBody;
pub use sources::{JinjaSource, JinjaSources};
pub use unparsed::{TagWord, words_in_tags};
use values::Atoms;
use writes::ObjectWrite;

use super::found::{CodeDoubt, FoundReads};
use super::tree::CodeLine;
use crate::base::data::Name;
use crate::base::limits;

/// The program that renders a template, which decides how it reaches the model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JinjaHost {
    /// As `pillar`, and through `salt`.
    Salt,
    /// As `inventory.parameters`.
    Kapitan,
    /// Each top key is a variable.
    Ansible,
}

/// Follows some of the templates, and all that they include. For Salt they are those of `formula`.
pub fn follow<'a>(
    sources: &'a JinjaSources<'a>,
    host: JinjaHost,
    formula: Option<Name>,
    own: impl IntoIterator<Item = usize>,
) -> FoundReads {
    let mut own: Vec<usize> = own.into_iter().collect();
    // A fragment is best followed where it is included, with the variables that it has there.
    let is_fragment = |id: usize| sources.all[id].name.contains("/_");
    own.sort_by_key(|&id| is_fragment(id));
    let bytes: usize = own.iter().map(|&id| sources.all[id].text().len()).sum();
    let most_steps = limits::CODE_STEPS + limits::CODE_STEPS_PER_BYTE * bytes as u64;
    let mut evaluator = Evaluator { formula, ..Evaluator::new(sources, host, most_steps) };

    for &id in &own {
        if sources.all[id].is_state() && !evaluator.followed.contains(&id) {
            evaluator.render(id, None);
        }
    }
    while let Some((id, context)) = evaluator.contexts.pop_first() {
        evaluator.render(id, Some(context));
    }
    for &id in &own {
        if !evaluator.followed.contains(&id) {
            evaluator.render(id, None);
        }
    }
    evaluator.found
}

struct Evaluator<'a> {
    sources: &'a JinjaSources<'a>,
    host: JinjaHost,
    found: FoundReads,

    objects: Vec<Object>,
    printouts: Vec<Printout<'a>>,
    macros: Vec<DefinedMacro<'a>>,
    scopes: Scopes<'a>,
    modules: HashMap<usize, ImportedModule<'a>>,
    /// The templates that were followed, by themselves or inside another.
    followed: HashSet<usize>,
    /// What states pass to each template that is yet to be followed.
    contexts: BTreeMap<usize, Atoms>,

    /// The template that is being rendered, and what it was passed.
    root: usize,
    context: Option<Atoms>,
    /// The formula whose code this is, for Salt.
    formula: Option<Name>,
    /// Where the evaluation stands.
    template: usize,
    offset: u32,
    scope: ScopeId,
    printed: Vec<Chunk<'a>>,
    open_templates: Vec<usize>,
    /// The variables that were looked up and that no template had set.
    unset_names: Vec<&'a str>,
    /// The outermost scope from which a variable was taken, while a module is followed.
    oldest_scope_read: Option<ScopeId>,
    /// They tell a loop whether to go round again.
    writes: Vec<ObjectWrite>,

    depth: usize,
    steps: u64,
    most_steps: u64,
}

impl<'a> Evaluator<'a> {
    fn new(sources: &'a JinjaSources<'a>, host: JinjaHost, most_steps: u64) -> Evaluator<'a> {
        let mut scopes = Scopes::default();
        Evaluator {
            sources,
            host,
            found: FoundReads::default(),
            objects: Vec::new(),
            printouts: Vec::new(),
            macros: Vec::new(),
            scope: scopes.open(None),
            scopes,
            modules: HashMap::default(),
            followed: HashSet::default(),
            contexts: BTreeMap::new(),
            root: 0,
            context: None,
            formula: None,
            template: 0,
            offset: 0,
            printed: Vec::new(),
            open_templates: Vec::new(),
            unset_names: Vec::new(),
            oldest_scope_read: None,
            writes: Vec::new(),
            depth: 0,
            steps: 0,
            most_steps,
        }
    }

    fn render(&mut self, id: usize, context: Option<Atoms>) {
        let source = &self.sources.all[id];
        (self.root, self.template, self.offset) = (id, id, 0);
        self.context = context;
        self.unset_names.clear();
        if let (JinjaBody::Broken(_), Some(context)) = (&self.sources.bodies[id], &self.context) {
            self.use_whole(&context.clone());
        }

        let scope = self.scopes.open(None);
        let chunks = self.capture(|own| own.follow_template(id, scope));
        if self.host == JinjaHost::Salt && source.is_state() {
            self.read_states(&chunks);
        } else {
            self.use_chunks_whole(&chunks);
        }
        if self.steps > self.most_steps {
            self.doubt("takes more steps to follow than the limit allows");
        }
    }

    fn source(&self) -> &'a JinjaSource {
        &self.sources.all[self.template]
    }

    fn line(&self) -> CodeLine {
        self.source().line_at(self.offset)
    }

    /// `reason` completes a sentence that starts with the line.
    fn doubt(&mut self, reason: &str) {
        self.doubt_at(self.line(), reason);
    }

    /// A macro of one formula may work for another, so the doubt is about both.
    fn doubt_at(&mut self, line: CodeLine, reason: &str) {
        let owner = self.formula.map(|_| self.source().top_folder());
        for formula in [self.formula, owner] {
            let doubts = self.found.doubts.entry(formula.unwrap_or(line.file));
            doubts.or_insert_with(|| CodeDoubt { line, reason: reason.to_owned() });
        }
    }

    /// Says whether the evaluation may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        self.steps <= self.most_steps
    }

    /// Does one step of a recursion, unless a limit is passed.
    fn nested<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::CODE_DEPTH {
            self.doubt(&format!("is nested past the limit of {} levels", limits::CODE_DEPTH));
            return T::default();
        }
        if !self.spend(1) {
            return T::default();
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Works in another scope of some template, and comes back.
    fn inside<T>(
        &mut self,
        template: usize,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.template, self.offset, self.scope);
        (self.template, self.scope) = (template, scope);
        let result = work(self);
        (self.template, self.offset, self.scope) = outer;
        result
    }

    fn in_inner_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.open(Some(self.scope));
        self.inside(self.template, scope, work)
    }
}
