use super::{Check, Lint};
use crate::base::key::Key;
use crate::base::span::{DocId, Place};
use crate::lint::diagnostic::{Diagnostic, Severity};
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;

pub const LINT: Lint = Lint {
    id: "redundant-override",
    severity: Severity::Off,
    summary: "A scalar that repeats the value it overrides",
    explanation: "It is reported only if the layer beneath says the same in every view that has the file, so removing \
                  it changes nothing today. It may be there to pin the value against a later change.",
    bad: &[
        ("classes/base.yml", "parameters:\n  port: 80\n"),
        ("classes/web.yml", "classes:\n- base\nparameters:\n  port: 80\n"),
    ],
    good: &[
        ("classes/base.yml", "parameters:\n  port: 80\n"),
        ("classes/web.yml", "classes:\n- base\n"),
    ],
    check: Check::Model(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (file, own) in
        hierarchy.documents().filter(|(_, file)| file.is_writable() && !file.is_standalone())
    {
        let Some(data) = &own.data else { continue };
        data.walk(&mut Vec::new(), &mut |key, node| {
            let key = Key(key.to_vec());
            if node.is_collection() || key.enters_list() {
                return;
            }
            // A class that includes nothing may still repeat a sibling, so the largest views decide.
            let views = hierarchy.containing(file).filter(|view| hierarchy.is_top(view));
            if let Some([(place, beneath), ..]) = views
                .map(|view| repeated(hierarchy, view, file, &key))
                .collect::<Option<Vec<_>>>()
                .as_deref()
            {
                found.push(
                    LINT.finding(*place, format!("`{key}` has this value already"))
                        .related(*beneath, "it is set here"),
                );
            }
        });
    }
    found
}

/// The file's definition and the equal one beneath it.
fn repeated(hierarchy: &Hierarchy, view: &View, file: DocId, key: &Key) -> Option<(Place, Place)> {
    let model = &hierarchy.model;
    let layers = provenance::definitions(model, view, key);
    let [beneath, own] = layers.windows(2).find(|pair| pair[1].doc == file)? else { return None };
    let equal = beneath.live
        && beneath.beyond == 0
        && own.entry.prefix != Prefix::Constant
        && beneath.entry.value.to_value() == own.entry.value.to_value();
    (equal && view.absent.is_empty())
        .then(|| (model.place(own.place(model)), hierarchy.model.place(beneath.place(model))))
}
