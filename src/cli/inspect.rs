//! The commands that only look: `render`, `explain` and `diff`.

use super::args::inspect::{DiffArgs, ExplainArgs, InspectCommand, RenderArgs, RenderFormatArg};
use super::args::{GlobalArgs, TextFormatArg};
use super::progress::ModelProgress;
use super::{Exit, console, flags};
use crate::app::{self, App, DiffRequest, ExplainRequest, RenderRequest, RequestedPaths, ViewName};
use crate::base::error::{Error, Result};
use crate::report::comparison::{self, Compared};
use crate::report::explanation;
use crate::report::render::{MapFormat, RenderStream, view_text};

pub fn run(global: &GlobalArgs, command: &InspectCommand) -> Result<Exit> {
    match command {
        InspectCommand::Render(args) => render(global, args),
        InspectCommand::Explain(args) => explain(global, args),
        InspectCommand::Diff(args) => diff(global, args),
    }
}

fn render(global: &GlobalArgs, args: &RenderArgs) -> Result<Exit> {
    let format = match args.format {
        RenderFormatArg::Yaml => MapFormat::Yaml,
        RenderFormatArg::Json => MapFormat::Json,
    };
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;

    let mut stream = RenderStream::new(format);
    let summary = app::render(
        &app,
        &RenderRequest { nodes: &args.nodes, classes: &args.class },
        |hierarchy, view| view_text(hierarchy, view, format),
        |entry| console::print(&stream.add(&entry)),
    )?;
    console::print(stream.ending())?;

    match summary.unknown_node {
        Some(error) => Err(error),
        None => Ok(Exit::of_render(&stream)),
    }
}

fn explain(global: &GlobalArgs, args: &ExplainArgs) -> Result<Exit> {
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;
    let explained = app::explain(&app, &explain_request(args)?)?;

    let options = flags::output_options(global, app.run_settings());
    console::print(&explanation::human(&explained, options))?;
    console::tell_notices(&explained.notices);
    Ok(Exit::of_explain(&explained.explanation))
}

fn explain_request(args: &ExplainArgs) -> Result<ExplainRequest<'_>> {
    match (&args.class, &args.words[..]) {
        (None, [node, key]) => Ok(ExplainRequest { view: ViewName::Node(node), key }),
        (Some(class), [key]) => Ok(ExplainRequest { view: ViewName::Class(class), key }),
        _ => Err(Error::Refused("give a node and a key, or --class NAME and a key".to_owned())),
    }
}

fn diff(global: &GlobalArgs, args: &DiffArgs) -> Result<Exit> {
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;
    let diff = app::diff(
        &app,
        &DiffRequest {
            old: args.old.as_deref(),
            new: args.new.as_deref(),
            switch_to: args.switch_to,
            to_formulas: &args.to_formulas,
        },
    )?;

    let options = flags::output_options(global, app.run_settings());
    let compared = app.in_pool(|| Compared::new(diff, options));
    let text = match args.format {
        TextFormatArg::Human => comparison::human(&compared, options),
        TextFormatArg::Json => comparison::json(&compared),
        TextFormatArg::Markdown => comparison::markdown(&compared),
    };
    console::print(&text)?;
    Ok(Exit::of_diff(&compared))
}
