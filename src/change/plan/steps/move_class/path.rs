//! Where the file of a class goes, and whether it can.

use camino::Utf8PathBuf;

use crate::base::data::Name;
use crate::change::new_files::check_is_free;
use crate::change::plan::Planner;
use crate::change::plan::steps::renaming::fill_start;
use crate::files::{self, LinkTarget};
use crate::model::{File, Setup, commodore};
use crate::rules::Renaming;

/// The new path from the model's root, or why the file cannot move.
pub fn destination(
    planner: &Planner<'_>,
    renaming: &Renaming,
    file: &File,
    new_name: Name,
) -> Result<Utf8PathBuf, String> {
    let model = planner.model();
    if commodore::finds_by_name(model, file) {
        return Err("Commodore finds it by its name".to_owned());
    }
    let path = Utf8PathBuf::from(new_path(&model.setup, renaming, file, new_name)?);
    if let Some(owner) = file.owner {
        return Err(format!("it is {}", owner.describe()));
    }
    if file.content().inode.is_some_and(|inode| inode.hard_links > 1) {
        return Err("it has a hard link; replace that with a copy first".to_owned());
    }
    if *file.target() != LinkTarget::Direct || model.is_link_target(file.path()) {
        return Err("it is reached through a link".to_owned());
    }
    if model.class(new_name).is_some() {
        return Err("that class exists already".to_owned());
    }
    if let Some(template) = model.setup.template_of(new_name) {
        return Err(format!("that class is generated from {template}"));
    }
    check_is_free(model, &path)?;
    Ok(path)
}

fn new_path(
    setup: &Setup,
    renaming: &Renaming,
    file: &File,
    new_name: Name,
) -> Result<String, String> {
    let old_path = file.path().as_str();

    // In a folder that moves, each file keeps its own path, dots and all.
    if renaming.from.prefix
        && let Some(captures) = renaming.from.captures(file.name.as_str())
        && let Ok(old_folder) = setup.path_of_name(&fill_start(&renaming.from, &captures))
        && let Some(rest) = files::below(old_path, &old_folder)
    {
        return Ok(files::join(&setup.path_of_name(&fill_start(&renaming.to, &captures))?, rest));
    }

    let (old_stem, extension) = old_path.rsplit_once('.').unwrap_or((old_path, "yml"));
    let new_stem = setup.path_of_name(new_name.as_str())?;
    if old_stem.ends_with("/init") && file.name.as_str() != "init" {
        Ok(format!("{new_stem}/init.{extension}"))
    } else {
        Ok(format!("{new_stem}.{extension}"))
    }
}
