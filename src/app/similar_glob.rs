//! Guesses what a glob that matches nothing was meant to be.

use std::path::Path;

use glob::Pattern;

use super::globs::GlobSetting;
use super::settings;
use crate::base::lookalike;
use crate::config::Globs;
use crate::files::{self, similar};
use crate::model::Model;

/// The first mended glob that matches something.
pub fn meant_glob(model: &Model, setting: GlobSetting, glob: &Pattern) -> Option<String> {
    let setup = &model.setup;
    let classes = &setup.reclass.layout.classes;
    let written = lookalike::plain_name(glob.as_str());
    let as_class = files::join(classes, &written.replace('.', "/"));
    let from_here = settings::rebase(glob, &setup.here, &setup.root).map(|own| own.to_string());

    let mut candidates = vec![written.clone()];
    candidates.extend(from_here);
    candidates.extend(similar::path(Path::new(&written), &setup.root));
    candidates.extend(written.strip_suffix(".yaml").map(|stem| format!("{stem}.yml")));
    candidates.extend(written.strip_suffix(".yml").map(|stem| format!("{stem}.yaml")));
    candidates.extend([format!("{written}.yml"), files::join(classes, &written)]);
    candidates.extend([format!("{as_class}.yml"), as_class]);
    candidates.extend(written.rsplit_once('/').map(|(folder, name)| format!("{folder}/**/{name}")));
    candidates.push(format!("**/{written}"));
    candidates.into_iter().find(|candidate| would_match(model, setting, candidate))
}

fn would_match(model: &Model, setting: GlobSetting, candidate: &str) -> bool {
    let Ok(glob) = Globs::parse_one(candidate) else { return false };
    if settings::leaves_root(&glob) {
        return false;
    }
    let globs = Globs::new(vec![glob]);
    if setting == GlobSetting::Documents {
        return similar::has_document(&model.snapshot().selection, &globs);
    }
    model.iter().any(|(_, file)| globs.matches(file.path().as_str()))
}
