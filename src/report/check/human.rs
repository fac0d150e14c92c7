//! Findings for a person: with their source lines, or one to a line.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};
use rayon::prelude::*;

use super::{Checked, Finding, Location, all};
use crate::base::wording::count;
use crate::lint::diagnostic::Severity;
use crate::report::{Page, Tone, escape};

pub fn human(models: &[Checked], color: bool) -> String {
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_links(false)
        .with_show_related_as_nested(true);
    let draw = |finding: &&Finding| {
        let mut text = String::new();
        // Writing to a string fails only if the label lies outside the excerpt, which it cannot.
        handler
            .render_report(&mut text, &Drawn::of(finding))
            .map_or_else(|_| one_line(finding), |()| text.replacen("\n\n", "\n", 1) + "\n")
    };
    let drawn: String = all(models).collect::<Vec<_>>().par_iter().map(draw).collect();
    drawn + &summary(models, color)
}

pub fn concise(models: &[Checked]) -> String {
    all(models).map(one_line).collect()
}

fn one_line(finding: &Finding) -> String {
    let Location { path, line, column, .. } = &finding.at;
    escape::line(&format!(
        "{path}:{line}:{column}: {}[{}] {}",
        finding.severity.name(),
        finding.rule,
        finding.headline()
    )) + "\n"
}

fn summary(models: &[Checked], color: bool) -> String {
    let mut page = Page::new(color);
    let total = |part: fn(&Checked) -> usize| models.iter().map(part).sum::<usize>();
    let (errors, warnings) = (
        total(|model| model.count(Severity::Error)),
        total(|model| model.count(Severity::Warning)),
    );
    let nodes = if models.iter().any(|model| model.derived) { "derived node" } else { "node" };
    let scope = format!(
        "{} and {}",
        count(total(|model| model.files), "file"),
        count(total(|model| model.nodes), nodes)
    );
    match errors + warnings {
        0 if models.iter().all(|model| model.error.is_some()) => {}
        0 => page.line(0, Tone::Good, &format!("No findings in {scope}.")),
        _ => page.line(
            0,
            if errors > 0 { Tone::Bad } else { Tone::Caution },
            &format!("{} and {} in {scope}.", count(errors, "error"), count(warnings, "warning")),
        ),
    }
    let mut by_rule: BTreeMap<_, usize> = BTreeMap::new();
    all(models).for_each(|finding| *by_rule.entry(finding.rule).or_default() += 1);
    by_rule
        .iter()
        .filter(|_| errors + warnings > 5)
        .for_each(|(rule, number)| page.line(0, Tone::Plain, &format!("{number:6}  {rule}")));
    for command in all(models)
        .filter_map(|finding| finding.command.as_ref())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .take(5)
    {
        let number =
            all(models).filter(|finding| finding.command.as_ref() == Some(command)).count();
        page.line(
            0,
            Tone::Plain,
            &format!("{} can be fixed with: {command}", count(number, "finding")),
        );
    }
    let asides = [
        (total(|model| model.fixed), "Fixed"),
        (total(|model| model.old), "Not new, and not shown"),
        (total(|model| model.read_only), "In read-only classes, and not shown"),
    ];
    for (number, what) in asides.into_iter().filter(|(number, _)| *number > 0) {
        page.line(0, Tone::Faint, &format!("{what}: {}.", count(number, "finding")));
    }
    if models.len() > 1 {
        let row = |model: &Checked| {
            let result = model
                .error
                .clone()
                .unwrap_or(if model.fails() { "fails" } else { "passes" }.to_owned());
            vec![
                model.root.clone(),
                model.count(Severity::Error).to_string(),
                model.count(Severity::Warning).to_string(),
                result,
            ]
        };
        page.gap();
        page.table(
            &[["Model", "Errors", "Warnings", "Result"].map(str::to_owned).to_vec()]
                .into_iter()
                .chain(models.iter().map(row))
                .collect::<Vec<_>>(),
        );
    }
    page.text
}

/// A finding, or a place that it points to, in the form that miette draws.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Drawn {
    message: String,
    code: Option<String>,
    severity: miette::Severity,
    help: Option<String>,
    excerpt: Excerpt,
    related: Vec<Drawn>,
}

/// One line of a file. miette would otherwise count lines from the top for every finding.
#[derive(Debug)]
struct Excerpt {
    path: String,
    line: usize,
    cut: usize,
    text: String,
    marked: SourceSpan,
}

impl Drawn {
    fn of(finding: &Finding) -> Drawn {
        let notes: Vec<String> = finding.notes().iter().map(|note| escape::line(note)).collect();
        Drawn {
            code: Some(format!("{}[{}]", finding.severity.name(), finding.rule)),
            severity: if finding.severity == Severity::Error {
                miette::Severity::Error
            } else {
                miette::Severity::Warning
            },
            help: (!notes.is_empty()).then(|| notes.join("\n")),
            related: finding.related.iter().map(|(at, label)| Drawn::at(at, label)).collect(),
            ..Drawn::at(&finding.at, &finding.message)
        }
    }

    fn at(at: &Location, message: &str) -> Drawn {
        let up_to = |end: u32| escape::text(at.excerpt.get(..end as usize).unwrap_or("")).len();
        let marked = (up_to(at.marked.start)..up_to(at.marked.end)).into();
        let excerpt = Excerpt {
            path: escape::text(&at.path),
            line: at.line,
            cut: at.cut,
            text: escape::text(&at.excerpt) + " ",
            marked,
        };
        Drawn {
            message: escape::text(message),
            code: None,
            severity: miette::Severity::Advice,
            help: None,
            excerpt,
            related: Vec::new(),
        }
    }
}

impl miette::Diagnostic for Drawn {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.as_ref()?))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new([LabeledSpan::new_primary_with_span(None, self.excerpt.marked)].into_iter()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|own| own as &dyn miette::Diagnostic)))
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        _after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // With no lines of context, miette is asking for the label's own position.
        let column = if before == 0 {
            self.cut + self.text.get(..span.offset()).map_or(0, |start| start.chars().count())
        } else {
            0
        };
        let whole = (0..self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.clone(),
            self.text.as_bytes(),
            whole,
            self.line - 1,
            column,
            1,
        )))
    }
}
