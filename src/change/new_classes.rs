//! Where a class that a rule makes or moves has its file.

use camino::Utf8PathBuf;

use super::new_files::check_is_free;
use crate::base::data::Name;
use crate::model::Model;

/// The path of a new class from the model's root, or why it cannot be made.
pub fn path_for(model: &Model, class: Name) -> Result<Utf8PathBuf, String> {
    if let Some(template) = model.setup.template_of(class) {
        return Err(format!("that class is generated from {template}"));
    }
    if model.missing(class).layer.is_some() {
        return Err("it belongs to a layer that is absent".to_owned());
    }
    let path = Utf8PathBuf::from(format!("{}.yml", model.setup.path_of_name(class.as_str())?));
    check_is_free(model, &path)?;
    if model.class_name_at(&path) != Some(class) {
        return Err(format!("{} would not be a class of that name", model.setup.show(&path)));
    }
    Ok(path)
}
