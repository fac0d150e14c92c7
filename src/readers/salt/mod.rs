//! The keys of the pillar that the Salt formulas of `--formulas` read.

mod plain;
mod python;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use super::KeyReads;
use super::found::{CodeDoubt, FoundReads};
use super::jinja::{self, JinjaHost, JinjaSource, JinjaSources, TagWord, words_in_tags};
use super::tree::{CodeLine, ReadLevel, ReadTree};
use crate::base::data::Name;
use crate::base::key::Segment;
use crate::files::code::{CodeFile, CodeFolder};
use crate::files::formulas::{self, StateFolder};
use crate::files::{self};

/// Salt's modules, beside the states.
const PYTHON_FOLDERS: [&str; 9] = [
    "_modules",
    "_states",
    "_grains",
    "_runners",
    "_returners",
    "_engines",
    "_beacons",
    "_utils",
    "_renderers",
];
/// It prints all of `map.jinja` for a formula's own tests.
const MAP_DUMP: &str = "/_mapdata/";
const BINARY_ENDINGS: [&str; 14] = [
    "gz", "tgz", "bz2", "xz", "tar", "zip", "jar", "war", "deb", "rpm", "iso", "img", "png", "jpg",
];

#[derive(Default)]
pub struct FormulaReads {
    pub tree: ReadTree,
    /// Each formula in sight, with the folder that holds its states.
    pub folders: BTreeMap<Name, PathBuf>,
    /// Of the keys of these formulas, nothing is sure but the reads that were found.
    pub doubts: BTreeMap<Name, CodeDoubt>,
    /// The words of the templates that do not parse, by the top key that they may be about and
    /// their name.
    words: HashMap<(Name, Name), TagWord>,
}

/// The files of one folder of states, or of the Python beside it.
struct FormulaFiles {
    /// The formulas that they belong to.
    owners: Vec<Name>,
    /// The folder that their paths start at, from the working folder.
    shown: String,
    files: Vec<CodeFile>,
}

impl FormulaFiles {
    fn start_of(&self, file: &CodeFile) -> CodeLine {
        CodeLine { file: Name::new(&files::join(&self.shown, &file.path)), line: 1 }
    }
}

impl FormulaReads {
    /// `given` are absolute. Of two formulas with one name, the first counts.
    pub fn find(given: &[String], here: &Path) -> FormulaReads {
        let mut folders = BTreeMap::new();
        for StateFolder { name, parent } in
            given.iter().flat_map(|own| formulas::state_folders(Path::new(own)))
        {
            folders.entry(Name::new(&name)).or_insert(parent);
        }
        let mut by_parent: BTreeMap<&Path, Vec<Name>> = BTreeMap::new();
        for (name, parent) in &folders {
            by_parent.entry(parent).or_default().push(*name);
        }
        let mut states: Vec<FormulaFiles> =
            folders.par_iter().map(|(name, parent)| read_states(*name, parent, here)).collect();
        states.extend(read_shared_folders(&states, &folders, here));
        let python: Vec<FormulaFiles> = by_parent
            .par_iter()
            .map(|(parent, owners)| read_python(owners, parent, here))
            .collect();

        let mut reads = FormulaReads::of_files(&states, &python);
        reads.folders = folders;
        reads
    }

    /// One formula in memory, by the paths of its files in Salt's tree.
    #[cfg(any(test, fuzzing))]
    pub fn of_texts(name: &str, texts: &[(&str, &str)]) -> FormulaReads {
        let file = |(path, text): &(&str, &str)| CodeFile {
            path: (*path).to_owned(),
            text: Ok((*text).to_owned()),
        };
        let (python, states) = texts.iter().map(file).partition(|file| file.path.ends_with(".py"));
        let of_formula =
            |files| [FormulaFiles { owners: vec![Name::new(name)], shown: String::new(), files }];
        FormulaReads::of_files(&of_formula(states), &of_formula(python))
    }

    fn of_files(states: &[FormulaFiles], python: &[FormulaFiles]) -> FormulaReads {
        let mut sources: Vec<JinjaSource> = states
            .par_iter()
            .flat_map(|own| own.files.par_iter().map(move |file| source_of(own, file)))
            .collect();
        let sources = JinjaSources::parse(&mut sources);
        let of_states = states.par_iter().with_max_len(1).map(|own| {
            let ids = own.owners.iter().flat_map(|name| sources.starting_with(&format!("{name}/")));
            let mut found =
                jinja::follow(&sources, JinjaHost::Salt, own.owners.first().copied(), ids);
            plain::add_reads(own, &mut found);
            found
        });
        let of_python = python.par_iter().map(|own| {
            let mut found = FoundReads::default();
            plain::add_reads(own, &mut found);
            found
        });
        let mut all = FoundReads::default();
        for found in of_states.chain(of_python).collect::<Vec<FoundReads>>() {
            all.absorb(found);
        }
        all.tree.read_counted_entries();
        // Each formula that uses all of the pillar has its doubt already.
        all.tree.forget_reads_of_everything();

        let mut reads = FormulaReads { tree: all.tree, doubts: all.doubts, ..Default::default() };
        reads.add_words_of_broken(&sources);
        reads.doubt_those_without_keys(states);
        reads
    }

    fn add_words_of_broken(&mut self, sources: &JinjaSources<'_>) {
        for (source, _) in sources.broken() {
            let words = words_in_tags(source);
            // `pillar.x` and `x/map.jinja` both name the top key.
            let mut tops = BTreeSet::from([source.top_folder()]);
            tops.extend(words.iter().map(|word| word.name).filter(|name| self.owns_keys(*name)));
            for top in tops {
                for word in &words {
                    let known = self.words.entry((top, word.name)).or_insert(*word);
                    if word.may_be_whole && !known.may_be_whole {
                        *known = *word;
                    }
                }
            }
        }
    }

    fn owns_keys(&self, top: Name) -> bool {
        let id = self.tree.child(ReadTree::ROOT, ReadLevel::Name(top));
        id.is_some_and(|id| self.tree.get(id).has_children() || !self.tree.get(id).whole.is_empty())
    }

    fn doubt_those_without_keys(&mut self, states: &[FormulaFiles]) {
        for own in states {
            if let ([name], Some(file)) = (&own.owners[..], own.files.first())
                && !self.owns_keys(*name)
            {
                let reason = format!("and the files beside it read no key below `{name}`");
                self.doubts.entry(*name).or_insert(CodeDoubt { line: own.start_of(file), reason });
            }
        }
    }

    /// Whether all that the formula of a top key reads is known.
    pub fn is_judged(&self, top: Name) -> bool {
        self.folders.contains_key(&top) && !self.doubts.contains_key(&top)
    }

    pub fn judges(&self, key: &[Segment]) -> bool {
        matches!(key.first(), Some(Segment::Name(top)) if self.is_judged(*top))
    }

    /// The last name of a key, where a template that does not parse has it.
    pub fn word(&self, key: &[Segment]) -> Option<TagWord> {
        let [Segment::Name(top), .., Segment::Name(name)] = key else { return None };
        self.words.get(&(*top, name.plain())).copied()
    }

    pub fn reads_of(&self, key: &[Segment]) -> KeyReads {
        let mut reads = self.tree.reads_of(key);
        let parents = (1..key.len()).filter_map(|length| self.word(&key[..length]));
        let words = self.word(key).into_iter().chain(parents.filter(|word| word.may_be_whole));
        reads.possible.extend(words.map(|word| word.line));
        reads
    }
}

fn read_states(name: Name, parent: &Path, here: &Path) -> FormulaFiles {
    let files = CodeFolder::new(parent).read_all(name.as_str(), &may_be_template);
    FormulaFiles { owners: vec![name], shown: files::relative(parent, here), files }
}

fn may_be_template(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default();
    !path.contains(MAP_DUMP) && !BINARY_ENDINGS.contains(&ending)
}

/// The folders with no states that a formula takes files from, as in `salt://files/a.conf`.
/// `states` are in the order of `folders`.
fn read_shared_folders(
    states: &[FormulaFiles],
    folders: &BTreeMap<Name, PathBuf>,
    here: &Path,
) -> Vec<FormulaFiles> {
    let mut named: BTreeMap<Name, &Path> = BTreeMap::new();
    for (formula, parent) in states.iter().zip(folders.values()) {
        for file in formula.files.iter().filter(|file| file.path.ends_with(".sls")) {
            let text = file.text.as_deref().unwrap_or_default();
            for source in text.split("salt://").skip(1) {
                if let Some((top, _)) = source.split_once('/')
                    && top.starts_with(char::is_alphanumeric)
                {
                    named.insert(Name::new(top), parent);
                }
            }
        }
    }
    named.retain(|name, _| !folders.contains_key(name));
    let read =
        |(name, parent)| FormulaFiles { owners: Vec::new(), ..read_states(name, parent, here) };
    named.into_iter().map(read).collect()
}

fn read_python(owners: &[Name], parent: &Path, here: &Path) -> FormulaFiles {
    let folder = CodeFolder::new(parent);
    let files =
        PYTHON_FOLDERS.iter().flat_map(|own| folder.read_all(own, &|path| path.ends_with(".py")));
    FormulaFiles {
        owners: owners.to_vec(),
        shown: files::relative(parent, here),
        files: files.collect(),
    }
}

fn source_of(formula: &FormulaFiles, file: &CodeFile) -> JinjaSource {
    let text = file.text.as_deref().map_err(String::as_str);
    JinjaSource::new(file.path.clone(), formula.start_of(file), text)
}
