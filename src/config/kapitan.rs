//! `.kapitan`, in which each section holds the flags of one command. Only those that decide what
//! the inventory means, and where its inputs are, are read.

use serde::Deserialize;

use super::{Field, WrittenChoice, WrittenFlag, WrittenList, WrittenText};
use crate::base::dialect::DialectName;
use crate::base::span::Problem;

pub const KAPITAN_FILE: &str = ".kapitan";
/// Where the inventory is, unless that file says otherwise.
pub const KAPITAN_INVENTORY: &str = "inventory";

#[derive(Clone, Debug, PartialEq)]
pub struct KapitanSettings {
    /// `None` if it names no back end, which a flag of Kapitan may still do.
    pub dialect: Option<DialectName>,
    pub composes_names: bool,
    pub has_class_wildcards: bool,
    /// From the folder of `.kapitan` as it is read, and then from the model's root.
    pub refs: String,
    /// Where inputs and their imports are looked for. They start like `refs`.
    pub search_paths: Vec<String>,
}

impl Default for KapitanSettings {
    fn default() -> KapitanSettings {
        KapitanSettings {
            dialect: None,
            composes_names: false,
            has_class_wildcards: false,
            refs: "refs".to_owned(),
            search_paths: vec![".".to_owned(), "lib".to_owned()],
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Backend {
    Reclass,
    ReclassRs,
    Omegaconf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct WrittenSection {
    inventory_backend: Option<WrittenChoice<Backend>>,
    compose_target_name: WrittenFlag,
    compose_node_name: WrittenFlag,
    enable_class_wildcards: WrittenFlag,
    inventory_path: Option<WrittenText>,
    refs_path: Option<WrittenText>,
    search_paths: Option<WrittenList<WrittenText>>,
}

pub const OMEGACONF: &str = "this inventory is written for omegaconf, which is another language than \
    reclass: there `${a.b}` is a path and `~key` a plain key. reclint can neither check nor edit it";

impl KapitanSettings {
    /// A flag is looked up in its own section, and then in `global`.
    pub fn read(file: Field<'_>) -> Result<KapitanSettings, Problem> {
        file.check_is_map()?;
        let section = |name: &str| file.field(name).read_with_repeats::<WrittenSection>();
        let global = section("global")?;
        let engine = section("inventory_backend")?;
        let compile = section("compile")?;

        let chosen_in =
            if engine.inventory_backend.is_some() { "inventory_backend" } else { "global" };
        let dialect = match engine
            .inventory_backend
            .or(global.inventory_backend)
            .map(|choice| choice.0)
        {
            None => None,
            Some(Backend::Reclass) => Some(DialectName::Kapicorp),
            Some(Backend::ReclassRs) => Some(DialectName::ReclassRs),
            Some(Backend::Omegaconf) => {
                return Err(file.field(chosen_in).field("inventory-backend").problem(OMEGACONF));
            }
        };
        let by_older_name = compile.compose_node_name.or(global.compose_node_name.or(false));
        let usual = KapitanSettings::default();
        let refs = compile.refs_path.or(global.refs_path).or(section("refs")?.refs_path);
        Ok(KapitanSettings {
            dialect,
            composes_names: global.compose_target_name.or(by_older_name),
            has_class_wildcards: engine
                .enable_class_wildcards
                .or(global.enable_class_wildcards.or(false)),
            refs: refs.map_or(usual.refs, String::from),
            search_paths: compile
                .search_paths
                .or(global.search_paths)
                .map_or(usual.search_paths, Vec::from),
        })
    }

    /// Read apart, since it tells where a model is even if it is then refused.
    pub fn read_inventory_path(file: Field<'_>) -> Result<String, Problem> {
        for name in ["compile", "global", "inventory"] {
            if let Some(path) =
                file.field(name).read_with_repeats::<WrittenSection>()?.inventory_path
            {
                return Ok(path.into());
            }
        }
        Ok(KAPITAN_INVENTORY.to_owned())
    }
}
