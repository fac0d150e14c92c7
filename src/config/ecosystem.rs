//! The tool that runs the engine, as far as a model's files show it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::KapitanSettings;
use crate::base::dialect::DialectName;

#[derive(Clone, Debug, PartialEq)]
pub enum Ecosystem {
    /// reclass by itself, or under Salt.
    Reclass,
    Kapitan(KapitanSettings),
    Commodore(CommodoreRepo),
    /// Sites of Deckhand documents, and no classes.
    Airship,
}

/// How a rule names an ecosystem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EcosystemName {
    Reclass,
    Kapitan,
    Commodore,
    Airship,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CommodoreRepo {
    Component(Component),
    /// These three are mounted under their names.
    Package,
    Global,
    Tenant,
    /// A component's repo that `--mount` makes a bare repo of classes.
    Bare,
    /// Where Commodore puts all the others together, to compile one cluster.
    CompileFolder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub name: String,
    /// Where Commodore links its two classes, from the folder of classes and without an ending.
    pub defaults_stem: String,
    pub class_stem: String,
}

impl Component {
    pub fn new(name: &str) -> Component {
        Component {
            name: name.to_owned(),
            defaults_stem: format!("defaults/{name}"),
            class_stem: format!("components/{name}"),
        }
    }

    pub fn defaults_class(&self) -> String {
        self.defaults_stem.replace('/', ".")
    }

    pub fn own_class(&self) -> String {
        self.class_stem.replace('/', ".")
    }
}

impl Ecosystem {
    pub fn name(&self) -> EcosystemName {
        match self {
            Ecosystem::Reclass => EcosystemName::Reclass,
            Ecosystem::Kapitan(_) => EcosystemName::Kapitan,
            Ecosystem::Commodore(_) => EcosystemName::Commodore,
            Ecosystem::Airship => EcosystemName::Airship,
        }
    }

    /// `None` if it leaves the choice to the settings of reclass.
    pub fn dialect(&self) -> Option<DialectName> {
        match self {
            Ecosystem::Reclass | Ecosystem::Airship => None,
            Ecosystem::Kapitan(kapitan) => Some(kapitan.dialect.unwrap_or(DialectName::Kapicorp)),
            Ecosystem::Commodore(_) => Some(DialectName::ReclassRs),
        }
    }

    /// What messages say fails on a node. Deckhand can render some documents that reclint cannot.
    pub fn engine(&self) -> &'static str {
        if *self == Ecosystem::Airship { "rendering" } else { "reclass" }
    }

    pub fn kapitan(&self) -> Option<&KapitanSettings> {
        match self {
            Ecosystem::Kapitan(kapitan) => Some(kapitan),
            _ => None,
        }
    }

    pub fn commodore(&self) -> Option<&CommodoreRepo> {
        match self {
            Ecosystem::Commodore(repo) => Some(repo),
            _ => None,
        }
    }
}
