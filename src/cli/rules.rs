//! `reclint rules`

use super::args::{GlobalArgs, RulesArgs, TextFormatArg};
use super::{Exit, console, flags};
use crate::app::{self, LintsAndRules, RuleLibrary};
use crate::base::error::{Error, Result};
use crate::report::{OutputOptions, catalogue, rule_tests};
use crate::rules::Rule;

pub fn rules(global: &GlobalArgs, args: &RulesArgs) -> Result<Exit> {
    let library = RuleLibrary::open(flags::settings(global))?;
    let options = flags::output_options(global, library.settings());
    match (args.id.as_deref(), &args.folder) {
        (Some("test"), None) => test(&library.all()?.rules, options),
        (Some("test"), Some(folder)) => test(&library.in_folder(folder)?, options),
        (_, Some(_)) => {
            Err(Error::Refused("a path goes only with `reclint rules test`".to_owned()))
        }
        (Some(id), None) => describe(&library.named(id)?, args.format, options),
        (None, None) => describe(&library.all()?, args.format, options),
    }
}

fn test(rules: &[Rule], options: OutputOptions) -> Result<Exit> {
    let tested = app::test_rules(rules)?;
    console::print(&rule_tests::human(&tested, options))?;
    Ok(Exit::of_rule_tests(&tested))
}

fn describe(known: &LintsAndRules, format: TextFormatArg, options: OutputOptions) -> Result<Exit> {
    let items = catalogue::items(known);
    let text = match format {
        TextFormatArg::Human => match &items[..] {
            [only] => catalogue::explanation(only, options),
            all => catalogue::table(all, options),
        },
        TextFormatArg::Json => catalogue::json(&items),
        TextFormatArg::Markdown => catalogue::markdown(&items),
    };
    console::print(&text)?;
    Ok(Exit::Done)
}
