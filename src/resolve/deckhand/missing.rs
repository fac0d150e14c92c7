//! What it means that the source of a substitution is not in the site: a mistake, a secret that the
//! deployment generates, or a document of another repository.

use foldhash::{HashMap, HashSet};

use super::site::RenderedSite;
use crate::base::data::Name;
use crate::base::fault::{DocumentName, SiteMistake};
use crate::base::wording;
use crate::model::deckhand::is_secret_schema;

/// Looking for a similar name costs a pass over the secrets, so only so many names get one.
const MOST_SEARCHED_NAMES: usize = 500;

pub(super) struct MissingSources {
    abstract_names: HashSet<DocumentName>,
    read_names: HashSet<DocumentName>,
    /// The names of the site's secrets, by schema.
    secrets: HashMap<Name, Vec<&'static str>>,
    searched_names: usize,
}

impl MissingSources {
    pub fn new(site: &RenderedSite) -> MissingSources {
        let headers = || site.documents.iter().map(|document| &document.header);
        let mut secrets: HashMap<Name, Vec<&str>> = HashMap::default();
        for header in headers().filter(|own| own.is_secret) {
            secrets.entry(header.name.schema).or_default().push(header.name.name.as_str());
        }
        MissingSources {
            abstract_names: headers().filter(|own| own.is_abstract).map(|own| own.name).collect(),
            read_names: headers()
                .flat_map(|own| &own.substitutions)
                .map(|own| own.source)
                .collect(),
            secrets,
            searched_names: 0,
        }
    }

    pub fn explain(&mut self, site: &RenderedSite, source: DocumentName) -> SiteMistake {
        if self.abstract_names.contains(&source) {
            return SiteMistake::AbstractSource(source);
        }
        if !is_secret_schema(source.schema) {
            return match site.absent_folders.first() {
                Some(&folder) => SiteMistake::AbsentFolder(folder),
                None => SiteMistake::NoSource(source),
            };
        }
        match self.meant_secret(source) {
            Some(meant) => SiteMistake::MisspeltSecret { secret: source, meant },
            None => SiteMistake::GeneratedSecret(source),
        }
    }

    fn meant_secret(&mut self, source: DocumentName) -> Option<Name> {
        let secrets = self.secrets.get(&source.schema)?;
        self.searched_names += 1;
        if self.searched_names > MOST_SEARCHED_NAMES {
            return None;
        }
        let written = source.name.as_str();
        let meant = wording::closest(written, secrets.iter().copied())?;
        // The secrets of `node3` are no slip for those of `node4`.
        if wording::differ_only_in_digits(meant, written) {
            return None;
        }
        // Nor is `zone-a` one for `zone-b`, if that has a reader of its own.
        let is_read = self.read_names.contains(&DocumentName { name: Name::new(meant), ..source });
        let is_one_slip =
            strsim::osa_distance(written, meant) == 1 && strsim::hamming(written, meant) != Ok(1);
        (!is_read || is_one_slip).then(|| Name::new(meant))
    }
}
