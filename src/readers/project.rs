//! The keys that a project's own code reads.

use std::collections::BTreeMap;

use camino::Utf8Path;
use foldhash::{HashMap, HashSet};

use super::found::FoundReads;
use super::jinja::{self, JinjaHost, JinjaSources, words_in_tags};
use super::project_code::{ProjectCode, STRING_MARK, ScriptText};
use super::script::{self, Script, ScriptRoot};
use super::tree::{CodeLine, ReadTree};
use super::{CodeDoubt, KeyReads, ReaderGap, ansible, kapitan};
use crate::base::data::Name;
use crate::base::key::{Segment, last_name};
use crate::config::Ecosystem;
use crate::model::commodore::{self, AliasKeys};
use crate::resolve::Hierarchy;
use crate::syntax::code::script::ScriptLanguage;

pub struct ProjectReads {
    tree: ReadTree,
    /// The names that are looked up in values of unknown origin.
    mentions: HashMap<Name, Vec<CodeLine>>,
    /// The words of the templates that do not parse.
    words: HashMap<Name, Vec<CodeLine>>,
    aliases: AliasKeys,
    /// Some line uses all parameters whole, so any key may be behind a mention.
    passes_on_all: bool,
    /// Whether any code was found outside the model's own files.
    pub has_files: bool,
    pub gaps: Vec<ReaderGap>,
}

impl ProjectReads {
    pub fn find(hierarchy: &Hierarchy) -> ProjectReads {
        let mut code = ProjectCode::new(&hierarchy.model);
        let host = match hierarchy.model.reclass().ecosystem {
            // No code that reclint knows reads a site, so there is none for a host to run.
            Ecosystem::Airship => return ProjectReads::of_code(code, JinjaHost::Ansible),
            Ecosystem::Reclass => {
                ansible::gather(&mut code);
                JinjaHost::Ansible
            }
            Ecosystem::Kapitan(_) | Ecosystem::Commodore(_) => {
                kapitan::gather(hierarchy, &mut code);
                JinjaHost::Kapitan
            }
        };
        code.add_values(hierarchy);
        ProjectReads::of_code(code, host)
    }

    fn of_code(mut code: ProjectCode<'_>, host: JinjaHost) -> ProjectReads {
        let mut found = follow_scripts(&code);
        for (path, line) in code.pillar_paths.iter().filter(|(path, _)| path.contains(':')) {
            found.tree.use_path_whole(path, *line);
        }
        let sources = JinjaSources::parse(&mut code.templates);
        found.absorb(jinja::follow(&sources, host, None, 0..sources.all.len()));
        found.tree.read_counted_entries();

        let mut doubts = code.doubts;
        let mut words = Vec::new();
        for (source, doubt) in sources.broken() {
            words.extend(words_in_tags(source).into_iter().map(|word| (word.name, word.line)));
            // A string of that kind is mostly a template of another program.
            if !source.name.ends_with(STRING_MARK) {
                found.doubts.entry(doubt.line.file).or_insert(doubt);
            }
        }
        doubts.extend(found.doubts.into_values());
        let mut passing_all = found.tree.forget_reads_of_everything();
        passing_all.sort_unstable();
        passing_all.dedup();
        for &line in &passing_all {
            doubts.push(CodeDoubt { line, reason: "passes on all parameters".to_owned() });
        }
        ProjectReads {
            tree: found.tree,
            mentions: lines_by_name(found.mentions),
            words: lines_by_name(words),
            aliases: commodore::alias_keys(code.model),
            passes_on_all: !passing_all.is_empty(),
            has_files: code.has_files,
            gaps: gaps(code.absent, doubts),
        }
    }

    pub fn reads_of(&self, key: &[Segment]) -> KeyReads {
        let mut reads = self.tree.reads_of(key);
        let Some((Segment::Name(top), below)) = key.split_first() else { return reads };
        // A component finds the map of its alias under its own key.
        for (component, _) in self.aliases.iter().filter(|(_, aliases)| aliases.contains(top)) {
            let own = [&[Segment::Name(*component)], below].concat();
            reads = reads.joined(self.tree.reads_of(&own));
        }
        let last = last_name(below).unwrap_or(*top);

        // A map that is passed on may be looked into anywhere.
        let mut possible: Vec<CodeLine> = Vec::new();
        let is_top_mentioned = self.passes_on_all && self.mentions.contains_key(top);
        if !reads.whole.is_empty() || is_top_mentioned || self.tree.has_exported_parent(key) {
            possible.extend(self.mentions.get(&last).into_iter().flatten());
        }
        let with_top: HashSet<Name> =
            self.words.get(top).into_iter().flatten().map(|line| line.file).collect();
        let words = self.words.get(&last).into_iter().flatten();
        possible.extend(words.filter(|line| with_top.contains(&line.file)));

        // Where a file is known to read it, a guess adds only noise.
        let known: HashSet<Name> = reads.named.iter().map(|line| line.file).collect();
        possible.retain(|line| !known.contains(&line.file));
        reads.joined(KeyReads { possible, ..KeyReads::default() })
    }
}

fn gaps(mut absent: Vec<String>, doubts: Vec<CodeDoubt>) -> Vec<ReaderGap> {
    absent.sort();
    absent.dedup();
    let mut gaps = Vec::new();
    if !absent.is_empty() {
        gaps.push(ReaderGap::AbsentCode(absent));
    }
    if !doubts.is_empty() {
        gaps.push(ReaderGap::UnsureCode(doubts));
    }
    gaps
}

/// The Python files of one folder may import each other's variables.
fn follow_scripts(code: &ProjectCode<'_>) -> FoundReads {
    let mut groups: BTreeMap<&str, Vec<Script<'_>>> = BTreeMap::new();
    for (path, ScriptText { language, text }) in &code.scripts {
        let group = match language {
            ScriptLanguage::Jsonnet => path,
            ScriptLanguage::Python => Utf8Path::new(path).parent().map_or("", Utf8Path::as_str),
        };
        let script = Script::new(code.start_of(path).file, text, *language);
        groups.entry(group).or_default().push(script);
    }
    let mut found = FoundReads::default();
    for scripts in groups.values() {
        script::follow(scripts, ScriptRoot::Parameters, &mut found);
    }
    found
}

fn lines_by_name(found: Vec<(Name, CodeLine)>) -> HashMap<Name, Vec<CodeLine>> {
    let mut by_name: HashMap<Name, Vec<CodeLine>> = HashMap::default();
    for (name, line) in found {
        by_name.entry(name).or_default().push(line);
    }
    by_name
}

/// Follows a text as Jsonnet and as Kadet, and gives the lines that name a key.
#[cfg(any(test, fuzzing))]
pub fn script_lines(text: &str, key: &[Segment]) -> [Vec<CodeLine>; 2] {
    [ScriptLanguage::Jsonnet, ScriptLanguage::Python].map(|language| {
        let mut found = FoundReads::default();
        script::follow(
            &[Script::new(Name::new(""), text, language)],
            ScriptRoot::Parameters,
            &mut found,
        );
        found.tree.reads_of(key).named
    })
}
