//! Warns where the model's copy of a formula's classes is not that of the formula in sight. The
//! formula is then likely another revision than the one that is deployed.

use super::Notice;
use crate::files::formulas;
use crate::model::Model;
use crate::readers::Formulas;

/// `None` also if nothing has needed the code of the formulas.
pub(super) fn notice(model: &Model, formulas: &Formulas) -> Option<Notice> {
    let own_layer = model.setup.root.join(model.setup.formula_folder());
    let mut differing = Vec::new();
    for (name, parent) in &formulas.if_read()?.folders {
        if formulas::classes_differ(parent, &own_layer.join(name.as_str())) {
            differing.push(*name);
        }
    }
    let folder = model.setup.show(model.setup.formula_folder());
    (!differing.is_empty()).then_some(Notice::OtherRevision { folder, formulas: differing })
}
