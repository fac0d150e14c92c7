//! Reads and validates one rule file.

use std::path::{Component, Path};

use regex::Regex;

use super::{
    Action, ClassPattern, Demand, Infer, Move, Policy, Renaming, Replace, Rule, RuleTest, Step,
};
use crate::analysis::conditions::{Condition, Conditions};
use crate::base::data::{Name, Value};
use crate::base::key::{Level, Pattern};
use crate::base::severity::Severity;
use crate::base::span::Problem;
use crate::base::wording;
use crate::config::{Field, Fields, Globs};
use crate::rules::{Add, AddInclude, MoveClass, Remove, RemoveInclude, ReplaceInclude, Set};
use crate::syntax::yaml::emit::Literal;

type Read<T> = Result<T, Problem>;

/// Each step, with the fields that go with it.
const STEPS: &[(&str, &[&str])] = &[
    ("move", &["to", "map", "wrap", "infer", "spread", "values"]),
    ("remove", &[]),
    ("set", &["value", "from"]),
    ("add", &["value"]),
    ("replace", &["with", "in"]),
    ("replace-include", &["with"]),
    ("add-include", &["after", "before"]),
    ("remove-include", &[]),
    ("move-class", &["to"]),
    ("forbid", &["message", "values", "pattern"]),
    ("require", &["message", "values", "pattern"]),
    ("allow", &["message", "values", "pattern"]),
];

pub fn rule(file: Field<'_>, origin: &str, taken: impl Fn(&str) -> Option<String>) -> Read<Rule> {
    let fields = file.fields(&[
        "version",
        "id",
        "summary",
        "explanation",
        "notice",
        "default",
        "severity",
        "steps",
        "tests",
    ])?;
    fields.get("version").map(|version| version.choice(&["1"])).transpose()?;
    let id = fields.need("id")?.parse(|id| match taken(id) {
        Some(owner) => Err(format!("the id `{id}` is already that of {owner}")),
        None if id.starts_with(char::is_alphanumeric)
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) =>
        {
            Ok(Name::new(id))
        }
        None => Err("an id is made of letters, digits, `-`, `_` and `.`".to_owned()),
    })?;
    let steps: Vec<Step> = fields.need("steps")?.items().map(step).collect::<Read<_>>()?;
    if steps.is_empty() {
        return Err(fields.need("steps")?.problem("a rule needs at least one step"));
    }
    let prose = |name| Ok(fields.text(name)?.map(|text| text.trim().to_owned()));
    Ok(Rule {
        id,
        summary: prose("summary")?.unwrap_or_default(),
        explanation: prose("explanation")?,
        notice: prose("notice")?,
        default: fields.flag("default", true)?,
        severity: fields.get("severity").map_or(Ok(Severity::Error), Field::severity)?,
        steps,
        tests: fields
            .get("tests")
            .into_iter()
            .flat_map(Field::items)
            .zip(1..)
            .map(test)
            .collect::<Read<_>>()?,
        origin: origin.to_owned(),
    })
}

fn step(item: Field<'_>) -> Read<Step> {
    let item = Field { name: "a step", ..item };
    let entries: Vec<_> = item.entries()?.collect();
    let mut verbs = entries.iter().filter_map(|(span, field)| {
        Some((*span, *field, STEPS.iter().find(|(verb, _)| *verb == field.name)?))
    });
    let Some((_, subject, (verb, own))) = verbs.next() else {
        let names: Vec<&str> = STEPS.iter().map(|(verb, _)| *verb).collect();
        let close = entries
            .iter()
            .find(|(_, field)| wording::closest(field.name, names.iter().copied()).is_some());
        return Err(match close.or(entries.first()) {
            Some((span, field)) => Problem::new(
                *span,
                format!("unknown step `{}`; {}", field.name, wording::suggest(field.name, &names)),
            ),
            None => item.problem("a step is empty"),
        });
    };
    if let Some((span, second, _)) = verbs.next() {
        return Err(Problem::new(
            span,
            format!(
                "one step cannot both `{verb}` and `{}`; start a new step with `- `",
                second.name
            ),
        ));
    }
    let fields = item.fields(&[&[*verb], *own, &["paths", "except", "when"]].concat())?;
    let action = action(verb, subject, fields)?;
    let wildcards = match &action {
        Action::Move(step) => step.from.wildcards(),
        Action::Remove(Remove { key })
        | Action::Set(Set { key, .. })
        | Action::Add(Add { key, .. })
        | Action::Policy(Policy { key, .. }) => key.wildcards(),
        Action::Replace(Replace { within: Some(key), .. }) => key.wildcards(),
        _ => 0,
    };
    let condition = |(span, field): (_, Field<'_>)| {
        let key = Pattern::parse(field.name).and_then(|key| check_placeholders(key, wildcards));
        Ok(Condition {
            key: key.map_err(|message| Problem::new(span, message))?,
            value: field.node.to_value(),
        })
    };
    let when = fields
        .get("when")
        .into_iter()
        .flat_map(Field::items)
        .map(|set| set.entries()?.map(condition).collect());
    let globs = |name| fields.list(name, Globs::parse_one).map(Globs);
    Ok(Step {
        action,
        paths: globs("paths")?,
        except: globs("except")?,
        when: Conditions { sets: when.collect::<Read<_>>()? },
    })
}

fn action(verb: &str, subject: Field<'_>, fields: Fields<'_>) -> Read<Action> {
    let key = |field: Field<'_>| field.parse(|text| check_placeholders(Pattern::parse(text)?, 0));
    let class = || subject.parse(ClassPattern::parse);
    let renaming = |name| {
        let from = class()?;
        fields
            .need(name)?
            .parse(|text| Renaming::new(from, ClassPattern::parse(text)?, name == "to"))
    };
    Ok(match verb {
        "move" => Action::Move(Box::new(relocation(key(subject)?, subject, fields)?)),
        "remove" => Action::Remove(Remove { key: key(subject)? }),
        "set" => {
            let from = fields.get("from").map(|from| from.node.to_value());
            Action::Set(Set { key: key(subject)?, value: literal(fields.need("value")?), from })
        }
        "add" => Action::Add(Add {
            key: named_at_end(key(subject)?, subject)?,
            value: literal(fields.need("value")?),
        }),
        "replace" if subject.text()?.is_empty() => {
            return Err(subject.problem("the text to replace is empty"));
        }
        "replace" => Action::Replace(Replace {
            text: subject.text()?.to_owned(),
            with: fields.need("with")?.text()?.to_owned(),
            within: fields.get("in").map(key).transpose()?,
        }),
        "replace-include" => Action::ReplaceInclude(ReplaceInclude { renaming: renaming("with")? }),
        "move-class" => Action::MoveClass(MoveClass { renaming: renaming("to")? }),
        "remove-include" => Action::RemoveInclude(RemoveInclude { class: class()? }),
        "add-include" => match (fields.get("after"), fields.get("before"), class()?) {
            (.., ClassPattern { prefix: true, .. }) => {
                return Err(subject.problem("`add-include` takes one class, not a prefix"));
            }
            (Some(anchor), None, added) | (None, Some(anchor), added) => {
                Action::AddInclude(AddInclude {
                    name: added.name,
                    anchor: anchor.parse(ClassPattern::parse)?,
                    after: anchor.name == "after",
                })
            }
            _ => return Err(subject.problem("`add-include` needs either `after` or `before`")),
        },
        _ => Action::Policy(policy(verb, key(subject)?, subject, fields)?),
    })
}

fn literal(field: Field<'_>) -> Literal {
    Literal::of(field.node, field.source)
}

fn check_placeholders(key: Pattern, wildcards: usize) -> Result<Pattern, String> {
    let unfilled = key.placeholders().find(|number| !(1..=wildcards).contains(number));
    match unfilled {
        Some(number) => Err(format!(
            "nothing fills `${number}`: the step's key has {}",
            wording::count(wildcards, "wildcard")
        )),
        None => Ok(key),
    }
}

fn named_at_end(key: Pattern, field: Field<'_>) -> Read<Pattern> {
    match key.levels.last() {
        Some(Level::Name(_)) => Ok(key),
        _ => Err(field.problem("here the key must end in a plain name")),
    }
}

/// Where a `move` from `from` goes.
pub fn destination(from: &Pattern, text: &str) -> Result<Pattern, String> {
    let to = check_placeholders(Pattern::parse(text)?, from.wildcards())?;
    let foreign = |(at, level): (usize, &Level)| {
        matches!(level, Level::Select(..)) && from.levels.get(at) != Some(level)
    };
    if from.placeholders().next().is_some() {
        Err(format!("`$1` belongs in the new key, not in `{from}`"))
    } else if to.wildcards() > 0 {
        Err(format!(
            "`{text}` cannot hold a wildcard; write `$1` for what the first wildcard matched"
        ))
    } else if to.levels == from.levels {
        Err("the old and the new key are the same".to_owned())
    } else if to.levels.iter().enumerate().any(foreign)
        || matches!(from.levels.last(), Some(Level::Select(..)))
    {
        Err("a move can change keys inside a list item, but cannot move an item or enter another one".to_owned())
    } else {
        Ok(to)
    }
}

fn relocation(from: Pattern, subject: Field<'_>, fields: Fields<'_>) -> Read<Move> {
    let to = fields.need("to")?.parse(|text| destination(&from, text))?;
    let mut step = Move::plain(from, to);
    if let Some(map) = fields.get("map") {
        step.map =
            map.entries()?.map(|(_, field)| (Name::new(field.name), literal(field))).collect();
    }
    step.wrap = fields.get("wrap").map(|wrap| wrap.choice(&["list"])).transpose()?.is_some();
    step.spread = fields.text("spread")?.map(|flag| Name::new(&flag));
    step.values = fields.list("values", |value| Ok(Name::new(value)))?;
    if let Some(infer) = fields.get("infer") {
        named_at_end(step.from.clone(), subject)?;
        let infer = infer.fields(&["from-child", "unless"])?;
        let children = infer
            .need("from-child")?
            .entries()?
            .map(|(_, field)| (Name::new(field.name), field.node.to_value()));
        step.infer = Some(Infer {
            from_child: children.collect(),
            unless: infer.text("unless")?.map(|key| Name::new(&key)),
        });
    }
    match (step.spread, fields.get("wrap").or(fields.get("infer")), fields.get("values")) {
        (Some(_), Some(other), _) => {
            Err(other.problem(format!("`{}` does not go with `spread`", other.name)))
        }
        (None, _, Some(values)) => {
            Err(values.problem("in a move, `values` goes only with `spread`"))
        }
        _ => Ok(step),
    }
}

fn policy(verb: &str, key: Pattern, subject: Field<'_>, fields: Fields<'_>) -> Read<Policy> {
    let whole = |text: &str| match Regex::new(&format!("^(?:{text})$")) {
        Ok(regex) => Ok((text.to_owned(), regex)),
        Err(_) => Err(format!("`{text}` is not a regular expression")),
    };
    let values: Option<Vec<Value>> = fields
        .get("values")
        .map(|values| values.items().map(|item| item.node.to_value()).collect());
    let pattern = fields.get("pattern").map(|pattern| pattern.parse(whole)).transpose()?;
    let demand = match verb {
        "forbid" => Demand::Forbid,
        "require" => Demand::Require,
        _ if values.is_some() || pattern.is_some() => Demand::Allow,
        _ => return Err(subject.problem("`allow` needs `values` or `pattern`")),
    };
    Ok(Policy { demand, key, message: fields.text("message")?, values, pattern })
}

fn test((item, number): (Field<'_>, usize)) -> Read<RuleTest> {
    let fields = Field { name: "a test", ..item }
        .fields(&["name", "before", "files", "after", "skipped", "findings"])?;
    let files = |field: Field<'_>| -> Read<Vec<(String, Option<String>)>> {
        let file = |(span, file): (_, Field<'_>)| {
            if !Path::new(file.name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(Problem::new(
                    span,
                    "a test's file must have a path below the model's root",
                ));
            }
            Ok((
                file.name.to_owned(),
                if file.node.is_null() { None } else { Some(file.text()?.to_owned()) },
            ))
        };
        field.entries()?.map(file).collect()
    };
    let count = |name| {
        fields
            .get(name)
            .map(|field| {
                field.parse(|text| {
                    text.parse().map_err(|_| format!("`{name}` must be a whole number"))
                })
            })
            .transpose()
    };
    let before = files(fields.get("files").map_or_else(|| fields.need("before"), Ok)?)?;
    Ok(RuleTest {
        name: fields.text("name")?.unwrap_or(format!("test {number}")),
        before: before.into_iter().map(|(path, text)| (path, text.unwrap_or_default())).collect(),
        after: fields.get("after").map(files).transpose()?.unwrap_or_default(),
        skipped: count("skipped")?.unwrap_or(0),
        findings: count("findings")?,
    })
}
