//! The commands that only look: `get`, `uses`, `nodes`, `render`, `explain` and `diff`.

use super::args::inspect::{
    AnswerFormatArg, DiffArgs, ExplainArgs, GetArgs, InspectCommand, NodesArgs, RenderArgs,
    RenderFormatArg, UsesArgs,
};
use super::args::{GlobalArgs, TextFormatArg};
use super::progress::ModelProgress;
use super::{Exit, console, flags};
use crate::app::{
    self, App, DiffRequest, ExplainRequest, GetRequest, NodesRequest, Notice, RenderRequest,
    RequestedPaths, UsesRequest, ViewName,
};
use crate::base::error::{Error, Result};
use crate::report::comparison::{self, Compared, DiffDetail};
use crate::report::render::{MapFormat, RenderStream, view_text};
use crate::report::usages::{self, UsageReport};
use crate::report::values::{self, ValueReport};
use crate::report::{OutputOptions, explanation, node_names};

pub fn run(global: &GlobalArgs, command: &InspectCommand) -> Result<Exit> {
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;
    let options = flags::output_options(global, app.run_settings());
    match command {
        InspectCommand::Get(args) => get(&app, args, options),
        InspectCommand::Uses(args) => uses(&app, args, options),
        InspectCommand::Nodes(args) => nodes(&app, args, options),
        InspectCommand::Render(args) => render(&app, args),
        InspectCommand::Explain(args) => explain(&app, args, options),
        InspectCommand::Diff(args) => diff(&app, args, options),
    }
}

fn get(app: &App<'_>, args: &GetArgs, options: OutputOptions) -> Result<Exit> {
    let found = app::get(app, &GetRequest { key: &args.key, nodes: &args.nodes })?;

    let report = app.in_pool(|| ValueReport::new(&found, options));
    console::print(&match args.format {
        AnswerFormatArg::Human => values::human(&report, options),
        AnswerFormatArg::Json => values::json(&report),
    })?;
    console::tell_notices(&found.notices);
    // To free the model would only delay the exit.
    std::mem::forget(found);
    Ok(Exit::of_search(!report.is_empty()))
}

fn uses(app: &App<'_>, args: &UsesArgs, options: OutputOptions) -> Result<Exit> {
    let request = match (&args.key, &args.class) {
        (Some(key), None) => UsesRequest::Key(key),
        (None, Some(class)) => UsesRequest::Class(class),
        _ => return Err(Error::Refused("give a key, or --class NAME".to_owned())),
    };
    let found = app::uses(app, request)?;

    let report = app.in_pool(|| UsageReport::new(&found, options));
    console::print(&match args.format {
        AnswerFormatArg::Human => usages::human(&report, options),
        AnswerFormatArg::Json => usages::json(&report),
    })?;
    console::tell_notices(&found.answer.notices);
    Ok(Exit::of_search(found.answer.is_found()))
}

fn nodes(app: &App<'_>, args: &NodesArgs, options: OutputOptions) -> Result<Exit> {
    let request = NodesRequest { nodes: &args.nodes, class: args.class.as_deref() };
    let mut found = app::nodes(app, &request)?;

    match args.format {
        AnswerFormatArg::Human => {
            console::print(&node_names::human(&found, options))?;
            // A list of names has no verdict to say it in.
            found.notices.extend(found.unseen.drain(..).map(Notice::Unseen));
        }
        AnswerFormatArg::Json => console::print(&node_names::json(&found))?,
    }
    console::tell_notices(&found.notices);
    Ok(Exit::of_search(!found.nodes.is_empty()))
}

fn render(app: &App<'_>, args: &RenderArgs) -> Result<Exit> {
    let format = match args.format {
        RenderFormatArg::Yaml => MapFormat::Yaml,
        RenderFormatArg::Json => MapFormat::Json,
    };

    let mut stream = RenderStream::new(format);
    let summary = app::render(
        app,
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

fn explain(app: &App<'_>, args: &ExplainArgs, options: OutputOptions) -> Result<Exit> {
    let explained = app::explain(app, &explain_request(args)?)?;

    console::print(&explanation::human(&explained, options))?;
    console::tell_notices(&explained.notices);
    Ok(Exit::of_explain(&explained))
}

fn explain_request(args: &ExplainArgs) -> Result<ExplainRequest<'_>> {
    match (&args.class, &args.words[..]) {
        (None, [node, key]) => Ok(ExplainRequest { view: ViewName::Node(node), key }),
        (Some(class), [key]) => Ok(ExplainRequest { view: ViewName::Class(class), key }),
        _ => Err(Error::Refused("give a node and a key, or --class NAME and a key".to_owned())),
    }
}

fn diff(app: &App<'_>, args: &DiffArgs, options: OutputOptions) -> Result<Exit> {
    let diff = app::diff(
        app,
        &DiffRequest {
            old: args.old.as_deref(),
            new: args.new.as_deref(),
            switch_to: args.switch_to,
            to_formulas: &args.to_formulas,
            nodes: &args.node,
            keys: &args.key,
        },
    )?;

    let compared = app.in_pool(|| Compared::new(diff, options));
    let detail = if args.stat { DiffDetail::Stat } else { DiffDetail::Full };
    let text = match args.format {
        TextFormatArg::Human => comparison::human(&compared, detail, options),
        TextFormatArg::Json => comparison::json(&compared),
        TextFormatArg::Markdown => comparison::markdown(&compared, detail),
    };
    console::print(&text)?;
    Ok(Exit::of_diff(&compared))
}
