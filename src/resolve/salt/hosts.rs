//! Reads the hosts out of a resolved `reclass:storage`: those listed under `node`, and a sample
//! host for each rule under `class_mapping`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::base::data::{Name, Scalar, Value};
use crate::base::fixed_regex::regex;
use crate::base::grouping::OrderedMap;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::model::salt::{NODE_FACTS, storage};
use crate::model::{Document, GapReason, Model, PARAM};

/// Stands in for the system that a real host would report.
pub const SAMPLE_OS: &str = "xenial";

#[derive(Default)]
pub struct Host {
    pub classes: Vec<Value>,
    /// The entries of `_param`.
    pub params: OrderedMap<Name, Value>,
    pub domain: Option<String>,
    /// Below `reclass:storage`.
    pub described_at: Key,
}

#[derive(Default)]
pub struct DescribedHosts {
    /// By host name.
    pub hosts: BTreeMap<String, Host>,
    pub gaps: Vec<HostGap>,
}

/// An entry whose hosts are left out, or some of them.
pub struct HostGap {
    /// Below `reclass:storage`.
    pub entry: Key,
    pub reason: GapReason,
}

/// What a host tells the master about its cluster.
pub struct ClusterFacts {
    pub name: String,
    pub master_address: String,
}

impl Host {
    /// The node file that the formula would write.
    pub fn document(&self, model: &Model, name: &str, domain: &str) -> Document {
        let facts = [("name", name), ("domain", domain)].into_iter().chain(NODE_FACTS);
        let system = Value::map(facts.map(|(key, text)| (key, Value::text(text))));
        let parameters = Value::map([
            (PARAM, Value::Map(self.params.clone().into_iter().collect())),
            ("linux", Value::map([("system", system)])),
        ]);
        let classes = Value::List(self.class_names());
        let body = Value::map([("classes", classes), ("parameters", parameters)]);
        model.derive(node_name(name, domain), &body)
    }

    /// Those of its classes that are strings.
    pub fn class_names(&self) -> Vec<Value> {
        self.classes.iter().filter(|class| class.as_str().is_some()).cloned().collect()
    }
}

pub fn node_name(host: &str, domain: &str) -> Name {
    Name::new(&format!("{host}.{domain}"))
}

/// How many `described` may give, without making them.
pub fn count(listed: &Value, mappings: &Value) -> usize {
    let mut count = mappings.entries().len();
    for (_, entry) in listed.entries() {
        let repeats = number_or_one(member(entry, "repeat"), "count");
        count += repeats.clamp(0, limits::REPEAT_COUNT) as usize;
    }
    count
}

/// A listed host wins over a sample of the same name.
pub fn described(listed: &Value, mappings: &Value, facts: &ClusterFacts) -> DescribedHosts {
    let mut found = DescribedHosts::default();
    for (key, entry) in listed.entries() {
        add_listed(*key, entry, &mut found);
    }
    for (position, (key, mapping)) in mappings.entries().iter().enumerate() {
        let sample = SampleHost { name: sample_name(mapping), position, facts };
        if mapped_classes(mapping).next().is_some() && !found.hosts.contains_key(&sample.name) {
            let host = sample.host(*key, mappings);
            found.hosts.insert(sample.name, host);
        }
    }

    // With a class missing, a node would seem to lack all that the class defines.
    let lacks_a_class = |host: &Host| host.classes.iter().any(Value::holds_open);
    for host in found.hosts.values().filter(|host| lacks_a_class(host)) {
        found.gaps.push(HostGap { entry: host.described_at.clone(), reason: GapReason::Open });
    }
    found.hosts.retain(|_, host| !lacks_a_class(host));
    found
}

/// The `_param` names that the mappings set for the whole cluster, as hosts join it.
pub fn cluster_params(mappings: &Value) -> HashSet<Name> {
    let mut names = HashSet::default();
    for (_, mapping) in mappings.entries() {
        names.extend(member(mapping, "cluster_param").entries().iter().map(|(name, _)| *name));
    }
    names
}

/// One entry under `node` describes several hosts if it has `repeat`.
fn add_listed(key: Name, entry: &Value, found: &mut DescribedHosts) {
    let Some(name) = entry.field("name") else { return };
    let described_at = Key(vec![Segment::name("node"), Segment::Name(key)]);
    let repeat = member(entry, "repeat");
    let count = number_or_one(repeat, "count");
    if count > limits::REPEAT_COUNT {
        found.gaps.push(HostGap { entry: described_at.clone(), reason: GapReason::TooMany });
    } else if member(repeat, "count").holds_open() {
        found.gaps.push(HostGap { entry: described_at.clone(), reason: GapReason::Open });
    }

    for round in 0..count.min(limits::REPEAT_COUNT) {
        let name = text_of(&with_count(name, repeat, round)).unwrap_or(key.to_string());
        let host = found.hosts.entry(name).or_default();
        host.described_at = described_at.clone();
        host.domain = text_of(member(entry, "domain")).or(host.domain.take());
        host.classes.extend_from_slice(member(entry, "classes").items());
        for (name, value) in member(entry, "params").entries() {
            host.params.insert(*name, value.clone());
        }
        for (name, counter) in member(repeat, "params").entries() {
            host.params.insert(*name, counted_param(counter, round));
        }
    }
}

/// With `interpolate`, the value is the name of another parameter.
fn counted_param(counter: &Value, round: i64) -> Value {
    let value = with_count(member(counter, "value"), counter, round);
    match value.as_str() {
        Some(name) if storage::is_interpolated(counter) => {
            Value::text(&format!("${{_param:{name}}}"))
        }
        _ => value,
    }
}

/// Fills in `<<count>>` by the `start` and the `digits` of a counter.
fn with_count(text: &Value, counter: &Value, round: i64) -> Value {
    let count = number_or_one(counter, "start").saturating_add(round);
    let digits = number_or_one(counter, "digits").clamp(1, 20) as usize;
    fill(text, |name| match name {
        "count" => format!("{count:0digits$}"),
        other => format!("<<{other}>>"),
    })
}

/// A made-up host that one mapping would assign classes to.
struct SampleHost<'a> {
    name: String,
    /// Of its mapping among all, which gives it an address of its own.
    position: usize,
    facts: &'a ClusterFacts,
}

impl SampleHost<'_> {
    /// It gets what the mapping `key` gives, and each other one that its name matches.
    fn host(&self, key: Name, mappings: &Value) -> Host {
        let filled = |value: &Value| fill(value, |fact| self.fact(fact));
        let mut host = Host {
            described_at: Key(vec![Segment::name("class_mapping"), Segment::Name(key)]),
            ..Host::default()
        };
        for (other_key, mapping) in mappings.entries() {
            if *other_key != key && !self.matches(mapping) {
                continue;
            }
            host.classes.extend(mapped_classes(mapping).map(filled));
            for (name, param) in member(mapping, "node_param").entries() {
                let template = member(param, "value_template");
                host.params.insert(
                    *name,
                    param.field("value").cloned().unwrap_or_else(|| filled(template)),
                );
            }
        }
        host
    }

    /// Only a test of the host name can be judged.
    fn matches(&self, mapping: &Value) -> bool {
        let test = expression(mapping);
        let start = test.strip_prefix("<<node_hostname>>__startswith__");
        test == "all"
            || start.is_some_and(|start| self.name.starts_with(start))
            || test.strip_prefix("<<node_hostname>>__equals__") == Some(&self.name)
    }

    /// Any fact that is not known is taken for an address.
    fn fact(&self, name: &str) -> String {
        match name {
            "node_cluster" => self.facts.name.clone(),
            "node_os" => SAMPLE_OS.to_owned(),
            "node_master_ip" => self.facts.master_address.clone(),
            "node_hostname" => self.name.clone(),
            _ => format!("172.16.10.{}", 150 + self.position),
        }
    }
}

/// `cmp01` for `<<node_hostname>>__startswith__cmp`.
fn sample_name(mapping: &Value) -> String {
    let test = expression(mapping);
    let parts = test.split_once("__startswith__").or_else(|| test.split_once("__equals__"));
    let operand = parts.map_or("", |(_, operand)| operand);
    let word = operand.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
    if word.is_empty() {
        "node01".to_owned()
    } else if word.ends_with(|c: char| c.is_ascii_digit()) {
        word.to_owned()
    } else {
        format!("{word}01")
    }
}

fn mapped_classes(mapping: &Value) -> impl Iterator<Item = &Value> {
    storage::mapped_lists(mapping).flat_map(Value::items)
}

fn expression(mapping: &Value) -> String {
    mapping.field("expression").map(Value::python).unwrap_or_default()
}

/// Fills in each `<<name>>`. What is open stays open.
fn fill(value: &Value, text_for: impl Fn(&str) -> String) -> Value {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| regex(r"<<([0-9A-Za-z_]+)>>"));
    let Some(text) = text_of(value) else {
        return value.clone();
    };
    Value::text(&PLACEHOLDER.replace_all(&text, |found: &regex::Captures| text_for(&found[1])))
}

/// The spelling of a scalar that is neither null nor open.
pub fn text_of(value: &Value) -> Option<String> {
    match value.scalar()? {
        Scalar::Open(_) | Scalar::Null => None,
        scalar => Some(scalar.to_string()),
    }
}

fn number_or_one(map: &Value, key: &str) -> i64 {
    text_of(member(map, key)).and_then(|text| text.parse().ok()).unwrap_or(1)
}

/// A member that is left out reads as null.
fn member<'a>(map: &'a Value, key: &str) -> &'a Value {
    map.field(key).unwrap_or(&Value::NULL)
}
