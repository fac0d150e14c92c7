//! The variables of templates, macros and loops.

use foldhash::HashMap;

use super::values::Atoms;

/// A scope is greater than those around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(usize);

#[derive(Default)]
struct VariableScope<'a> {
    parent: Option<ScopeId>,
    variables: HashMap<&'a str, Variable>,
}

#[derive(Clone)]
pub struct Variable {
    pub value: Atoms,
    /// It comes from another file, and was not set for what follows.
    pub is_imported: bool,
}

/// What a variable was before an assignment.
struct EarlierValue<'a> {
    scope: ScopeId,
    name: &'a str,
    variable: Option<Variable>,
}

/// No scope is ever dropped, since a macro keeps the one in which it was defined.
#[derive(Default)]
pub struct Scopes<'a> {
    all: Vec<VariableScope<'a>>,
    history: Vec<EarlierValue<'a>>,
}

/// The variables that one arm of an `if` has set.
pub type ArmVariables<'a> = HashMap<&'a str, Variable>;

impl<'a> Scopes<'a> {
    pub fn open(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.all.push(VariableScope { parent, ..VariableScope::default() });
        ScopeId(self.all.len() - 1)
    }

    fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |id| self.all[id.0].parent)
    }

    /// With the scope that has it.
    pub fn get(&self, scope: ScopeId, name: &str) -> Option<(ScopeId, &Variable)> {
        self.chain(scope).find_map(|id| Some((id, self.all[id.0].variables.get(name)?)))
    }

    pub fn set(&mut self, scope: ScopeId, name: &'a str, variable: Variable) {
        let variable = self.all[scope.0].variables.insert(name, variable);
        self.history.push(EarlierValue { scope, name, variable });
    }

    /// Those of the scope itself.
    pub fn own(&self, scope: ScopeId) -> impl Iterator<Item = (&'a str, &Variable)> {
        self.all[scope.0].variables.iter().map(|(name, variable)| (*name, variable))
    }

    pub fn visible(&self, scope: ScopeId) -> impl Iterator<Item = &Variable> {
        self.chain(scope).flat_map(|id| self.all[id.0].variables.values())
    }

    /// For `undo_since`.
    pub fn moment(&self) -> usize {
        self.history.len()
    }

    /// Takes back what was set in a scope, and gives the values that it had come to.
    pub fn undo_since(&mut self, scope: ScopeId, moment: usize) -> ArmVariables<'a> {
        let variables = &mut self.all[scope.0].variables;
        let mut last_values = ArmVariables::default();
        for earlier in self.history.drain(moment..).rev().filter(|own| own.scope == scope) {
            let undone = match earlier.variable {
                Some(variable) => variables.insert(earlier.name, variable),
                None => variables.remove(earlier.name),
            };
            if let Some(undone) = undone {
                last_values.entry(earlier.name).or_insert(undone);
            }
        }
        last_values
    }
}
