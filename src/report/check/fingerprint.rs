//! What a code host knows a finding by, from one commit to the next.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::Finding;
use crate::base::key::Key;

/// Hands out a different fingerprint for each finding of one report.
#[derive(Default)]
pub struct Fingerprints {
    uses: HashMap<String, usize>,
}

impl Fingerprints {
    /// It holds no line number, so that it stays the same when lines move, and no secret.
    pub fn of(&mut self, finding: &Finding) -> String {
        let location = &finding.location;
        // The quotes around a name with a colon are no part of what a finding is known by.
        let key = finding.key.as_ref().map(|key| Key::parse(key).unquoted());
        let subject = key.as_deref().unwrap_or(&finding.message);
        let line = location.excerpt.text.trim();
        let identity = [finding.rule.as_str(), &location.repository_path, subject, line].join("\0");
        let uses = self.uses.entry(identity.clone()).or_default();
        *uses += 1;
        format!("{:032x}", xxh3_128(format!("{identity}\0{uses}").as_bytes()))
    }
}
