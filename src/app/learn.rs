//! `learn`: the rule that the edit between two git revisions amounts to.

use super::{App, SecretSources, Unseen, catalogue, revisions, unseen};
use crate::base::data::{Scalar, Value};
use crate::base::error::{Error, Result};
use crate::base::key::Key;
use crate::learn::{self, Learnt};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{self, Catalogue};

pub struct LearnRequest<'a> {
    /// It may be a range, if `new` is not given. `None` is `HEAD`.
    pub old: Option<&'a str>,
    /// `None` for the working tree.
    pub new: Option<&'a str>,
    pub id: &'a str,
}

pub struct LearntEdit {
    pub learnt: Learnt,
    pub unseen: Vec<Unseen>,
    pub old: Hierarchy,
    pub new: Hierarchy,
}

pub fn learn(app: &App<'_>, request: &LearnRequest<'_>) -> Result<LearntEdit> {
    let id =
        rules::parse_id(request.id).map_err(|cause| Error::Refused(format!("--id: {cause}")))?;
    if catalogue::all_ids(&Catalogue::default()).contains(&request.id) {
        return Err(Error::Refused(format!(
            "--id: `{id}` is already the id of a lint or a built-in rule"
        )));
    }
    app.in_pool(|| {
        let working = app.load_only_model()?;
        let sides = revisions::of_diff(&working, request.old, request.new)?;
        let old = sides.read_old(&working)?;
        let new = sides.read_new(&working, &old)?;
        let mut unseen = unseen::in_revisions(&working, &old.gaps, &new.gaps);
        let [old, new] = [old, new].map(|side| Hierarchy::new(side.model, Scope::All));
        unseen.extend(unseen::in_model(&old));
        unseen.extend(unseen::broken_files(&old, Some(&sides.old), |_| false));

        let secrets = SecretSources::of_states(&old, &new).collect();
        let mask = |key: &Key, value: &Value, stand_in: &str| {
            let mut masked = value.clone();
            secrets.each_in_value(key, &mut masked, |text, found| {
                let mut text = text.to_owned();
                for secret in found.iter().rev() {
                    text.replace_range(secret.clone(), stand_in);
                }
                Scalar::Text(text.into())
            });
            masked
        };
        let learnt = learn::learn(&old.model, &new.model, id, &mask)?;
        Ok(LearntEdit { learnt, unseen, old, new })
    })
}
