//! The report of a migration as one page that needs no network.

use super::{COLUMNS, Changed, KINDS, Migrated, notices, verdict};
use crate::base::data::Name;
use crate::base::wording::count;
use crate::report::escape::{html_code, html_message, markup};
use crate::report::patch::Line;
use crate::report::value::names;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub fn html(models: &[Migrated], dry_run: bool) -> String {
    let stuck = models.iter().any(Migrated::needs_person);
    let mut body = format!(
        "<h1>reclint</h1>\n<p class=\"verdict {}\">{}</p>\n",
        if stuck { "stuck" } else { "ready" },
        markup(&verdict(models, dry_run))
    );
    let tasks = models
        .iter()
        .flat_map(Migrated::tasks)
        .map(|(place, message)| format!("{}<br>{}", html_code(&place), html_message(message)));
    body += &section("Needs a person", "tasks", tasks);
    let warnings = models
        .iter()
        .flat_map(|model| &model.warnings)
        .map(|warning| html_message(&warning.message) + &nodes(&warning.nodes));
    body += &section("Warnings", "warnings", warnings);
    body += &section(
        "Notices",
        "notices",
        notices(models).into_iter().map(|notice| html_message(&notice.replace('\n', " "))),
    );
    let changed = || {
        models
            .iter()
            .enumerate()
            .filter(|(_, model)| !model.files.is_empty() && model.error.is_none())
    };
    if models.len() > 1 {
        let row = |(number, model): (usize, &Migrated)| (format!("m{number}"), model.row());
        body +=
            &format!("<h2>Models</h2>\n{}", table(&COLUMNS, models.iter().enumerate().map(row)));
    }
    if changed().next().is_some() {
        body += "<input id=\"filter\" type=\"search\" placeholder=\"Filter by cluster, file, key or node\" aria-label=\"Filter\">\n";
    }
    for (number, model) in changed() {
        let content = model_part(model, number);
        body += &match models.len() {
            1 => content,
            _ => format!(
                "<details class=\"model\" id=\"m{number}\" data-group><summary>{}: {}</summary>\n{content}</details>\n",
                markup(&model.root),
                count(model.files.len(), "file")
            ),
        };
    }
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>reclint report</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n{body}<script type=\"module\">\n{SCRIPT}</script>\n</body>\n</html>\n"
    )
}

fn section(title: &str, class: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>\n")).collect();
    if items.is_empty() {
        items
    } else {
        format!("<h2>{title}</h2>\n<ul class=\"{class}\">\n{items}</ul>\n")
    }
}

fn nodes(nodes: &[Name]) -> String {
    match nodes.len() {
        0 => String::new(),
        number => format!(
            "<details class=\"nodes\"><summary>{}</summary>{}</details>",
            count(number, "node"),
            markup(&names(nodes).join(", "))
        ),
    }
}

/// Each row links to the element with its id.
fn table(columns: &[&str], rows: impl Iterator<Item = (String, Vec<String>)>) -> String {
    let head: String = columns.iter().map(|column| format!("<th>{column}</th>")).collect();
    let row = |(id, cells): (String, Vec<String>)| {
        let rest: String =
            cells.iter().skip(1).map(|cell| format!("<td>{}</td>", markup(cell))).collect();
        format!(
            "<tr data-item><td><a href=\"#{id}\">{}</a></td>{rest}</tr>\n",
            markup(cells.first().map_or("", String::as_str))
        )
    };
    format!(
        "<table class=\"overview\">\n<tr>{head}</tr>\n{}</table>\n",
        rows.map(row).collect::<String>()
    )
}

fn model_part(model: &Migrated, number: usize) -> String {
    let clusters = model.clusters();
    let row = |(at, (cluster, files)): (usize, (&&str, &Vec<&Changed>))| {
        let kinds = KINDS.map(|kind| {
            files.iter().flat_map(|file| &file.edits).filter(|edit| edit.kind == kind).count()
        });
        (
            format!("m{number}c{at}"),
            [cluster.to_string(), files.len().to_string()]
                .into_iter()
                .chain(kinds.map(|count| count.to_string()))
                .collect(),
        )
    };
    let mut out = format!(
        "<h2>Clusters</h2>\n{}<h2>Edits</h2>\n",
        table(
            &["Cluster", "Files", "Rewritten", "Inherited", "Inferred"],
            clusters.iter().enumerate().map(row)
        )
    );
    for (at, (cluster, files)) in clusters.iter().enumerate() {
        let files: String = files.iter().map(|file| changed_file(file)).collect();
        out += &format!(
            "<details class=\"cluster\" id=\"m{number}c{at}\" data-group open><summary>{}</summary>\n{files}</details>\n",
            markup(cluster)
        );
    }
    let effects: String = model
        .effect_lines()
        .map(|(sentence, own)| {
            format!("<li data-item>{}{}</li>\n", html_message(&sentence), nodes(own))
        })
        .collect();
    out += &format!(
        "<h2>Effect on nodes</h2>\n<ul>\n{}</ul>\n",
        if effects.is_empty() { "<li>No node gets anything different.</li>" } else { &effects }
    );
    out += &section(
        "Already failing in reclass, and not counted above",
        "failing",
        model.failing.iter().map(|name| markup(name.as_str())),
    );
    out + &section("Proof", "proof", model.proof().iter().map(|line| markup(line)))
}

fn changed_file(file: &Changed) -> String {
    let moved = file.moves_to.as_ref().map(|to| format!(" → {}", markup(to))).unwrap_or_default();
    let mut out = format!("<article data-item><h3>{}{moved}</h3>\n", markup(&file.path));
    for edit in &file.edits {
        out += &format!(
            "<p><span class=\"kind {0}\">{0}</span> line {1}: {2}</p>\n{3}",
            edit.kind,
            edit.line,
            html_message(&edit.reason),
            chain(&edit.chain)
        );
    }
    let line = |line: &Line| match line.sign {
        '@' => "<span class=\"skip\"><i></i>…</span>".to_owned(),
        sign => {
            let class = [('+', "add"), ('-', "del")]
                .iter()
                .find(|(own, _)| *own == sign)
                .map_or("same", |(_, class)| class);
            format!(
                "<span class=\"{class}\"><i>{}</i>{sign} {}</span>",
                if sign == '+' { String::new() } else { line.number.to_string() },
                markup(&line.text)
            )
        }
    };
    out + "<pre>" + &file.lines.iter().map(line).collect::<String>() + "</pre></article>\n"
}

/// A staircase of boxes, from the edited file down to the one that has the value.
fn chain(places: &[String]) -> String {
    let (mut shapes, mut width) = (String::new(), 0);
    for (step, place) in places.iter().enumerate() {
        let (class, verb) = match step {
            _ if step + 1 == places.len() => ("source", "sets the value"),
            0 => ("heir", "gets the edit, and includes"),
            _ => ("between", "includes"),
        };
        let (x, y, inner) = (1 + step * 28, 1 + step * 32, place.chars().count() * 73 / 10 + 16);
        if step > 0 {
            shapes += &format!("<path d=\"M{} {} v21 h12 m-5 -4 l5 4 l-5 4\"/>", x - 14, y - 10);
        }
        shapes += &format!(
            "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{inner}\" height=\"22\" rx=\"4\"/><text x=\"{}\" y=\"{}\">{}</text>",
            x + 8,
            y + 15,
            markup(place)
        );
        shapes +=
            &format!("<text class=\"verb\" x=\"{}\" y=\"{}\">{verb}</text>", x + inner + 8, y + 15);
        width = width.max(x + inner + 220);
    }
    match places.len() {
        0 => String::new(),
        steps => format!(
            "<div class=\"chain\"><svg role=\"img\" aria-label=\"The include chain\" width=\"{width}\" height=\"{}\">{shapes}</svg></div>\n",
            steps * 32 - 7
        ),
    }
}
