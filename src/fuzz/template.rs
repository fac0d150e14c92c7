//! Scans a fuzzer's text as a template of each engine, and reads it as a document.

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

use crate::base::span::Span;
use crate::syntax::document;
use crate::syntax::template::replacement::{TagOwner, TagReach, TagReplacement};
use crate::syntax::template::{self, Branches, Delimiters, Engine, Tag, Trimming};

/// Returns whether the tags were compared with minijinja's.
pub fn try_template(text: &str) -> bool {
    for engine in [Engine::Jinja, Engine::Go] {
        let tags = template::scan(text, engine);
        check_order(text, &tags);
        judge_replacements(text, engine, &tags);
        if let Ok(branches) = Branches::new(text, &tags) {
            for &trimming in Trimming::of(engine) {
                branches.seams(trimming);
            }
        }
    }
    for path in ["a.sls", "a.yml", "a.json"] {
        let Ok(stream) = document::parse(path, text) else { continue };
        for root in &stream.roots {
            root.each_written(&mut |node| assert!(text.get(node.span.range()).is_some()));
        }
    }
    compare_with_minijinja(text)
}

fn check_order(text: &str, tags: &[Tag]) {
    let mut end = 0;
    for tag in tags {
        assert!(end <= tag.span.start && text.get(tag.span.range()).is_some());
        end = tag.span.end;
        for word in &tag.words {
            assert!(tag.span.start <= word.span.start && word.span.end <= end);
            assert!(text.get(word.span.range()).is_some());
        }
    }
}

fn judge_replacements(text: &str, engine: Engine, tags: &[Tag]) {
    let replacement =
        TagReplacement::new("a", "b", TagOwner::Template(engine), text, TagReach::All);
    for tag in tags {
        let found = tag.span.of(text).match_indices('a');
        let starts: Vec<usize> = found.map(|(at, _)| tag.span.range().start + at).collect();
        assert_eq!(replacement.judge(text, tag, &starts).len(), starts.len());
    }
}

/// reclint also knows the tags of Go and those in `raw` blocks, so such texts are left out.
fn compare_with_minijinja(text: &str) -> bool {
    let mut tags = template::scan(text, Engine::Jinja);
    tags.retain(|tag| tag.marks != Delimiters::Comment);
    let may_be_go = text.match_indices("{{").any(|(at, _)| template::is_only_go(&text[at..]));
    let Some(ends) = tag_ends(text).filter(|_| !may_be_go && !text.contains("raw")) else {
        return false;
    };
    let own: Vec<Span> = tags.iter().map(|tag| tag.span).collect();
    assert!(own.iter().map(|span| span.end).eq(ends), "{text:?} has the tags {own:?}");
    true
}

/// `None` if the lexer refuses the text, or a tag stays open.
fn tag_ends(text: &str) -> Option<Vec<u32>> {
    let mut ends = Vec::new();
    let mut is_open = false;
    for result in tokenize(text, false, SyntaxConfig::default()) {
        let (token, place) = result.ok()?;
        match token {
            Token::VariableStart | Token::BlockStart => is_open = true,
            Token::VariableEnd | Token::BlockEnd => {
                is_open = false;
                ends.push(place.end_offset);
            }
            _ => {}
        }
    }
    (!is_open).then_some(ends)
}
