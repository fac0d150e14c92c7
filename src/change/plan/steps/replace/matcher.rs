//! Finds the matches of `replace` in a string or in the text of a template.

use std::ops::Range;
use std::sync::Arc;

use crate::analysis::quotation;
use crate::base::key::Key;
use crate::base::span::Span;
use crate::change::Rewrite;
use crate::model::File;
use crate::rules::{RegexReplacement, Replace};
use crate::syntax::template::replacement::{MatchDoubt, MatchVerdict, TagReach, TagReplacement};

/// A match that is not left alone for certain.
pub struct TextMatch {
    pub start: usize,
    pub end: usize,
    /// What takes its place.
    pub new: String,
    pub kind: MatchKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchKind {
    InText,
    InTag,
    /// In a tag, as a name whose value comes from elsewhere.
    OuterName,
    /// In a tag, as a part of a word in a string. It is not replaced.
    PartOfWord,
    Doubtful(ReplaceDoubt),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReplaceDoubt {
    InTag(MatchDoubt),
    AcrossTags,
    /// A regular expression matches all or a part of a tag.
    RegexInTag,
    /// The string has tags, and is not written as it is read.
    NotAsWritten,
    /// In the body of a macro or the like, which is in no document.
    InHiddenText,
    /// In a value without quotes that has tags, which cannot be given any.
    NeedsQuotes,
    /// In a reference of a class template, to a key that keeps its name.
    InReference,
}

impl TextMatch {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    pub fn is_replaced(&self) -> bool {
        self.doubt().is_none() && self.kind != MatchKind::PartOfWord
    }

    pub fn doubt(&self) -> Option<ReplaceDoubt> {
        match self.kind {
            MatchKind::Doubtful(doubt) => Some(doubt),
            MatchKind::InText | MatchKind::InTag | MatchKind::OuterName | MatchKind::PartOfWord => {
                None
            }
        }
    }
}

impl ReplaceDoubt {
    pub fn message(self, step: &Replace, key: &Key) -> String {
        let old = quotation::text(key, &step.text);
        let new = quotation::text(key, &step.with);
        let reason = match self {
            ReplaceDoubt::AcrossTags => "it is partly inside a template tag".to_owned(),
            ReplaceDoubt::RegexInTag => "a regular expression changes no template tag".to_owned(),
            ReplaceDoubt::NotAsWritten => {
                "this string has both tags and escapes or line breaks".into()
            }
            ReplaceDoubt::InHiddenText => "it is not known how the template uses this text".into(),
            ReplaceDoubt::NeedsQuotes => format!("`{new}` needs quotes between these tags"),
            ReplaceDoubt::InReference => "it is in a reference to a key that keeps its name".into(),
            ReplaceDoubt::InTag(doubt) => match doubt {
                MatchDoubt::UnknownSyntax => "the syntax of this tag is not known".to_owned(),
                MatchDoubt::SharedName => "other templates may use that name too".to_owned(),
                MatchDoubt::AlsoCode => "it is also the name of a function or an argument".into(),
                MatchDoubt::SetElsewhere => "that variable is set outside the key of `in`".into(),
                MatchDoubt::NameTaken => format!("the template has a variable `{new}` already"),
                MatchDoubt::TemplateName => "it is a part of another template's name".to_owned(),
                MatchDoubt::DoesNotFit => format!("`{new}` would change the code of this tag"),
                MatchDoubt::NumberInCode => "this number may be a part of the tag's logic".into(),
                MatchDoubt::NeedsQuotes => format!("`{new}` may need quotes where it is put out"),
            },
        };
        format!("`{old}` is left as it is here, because {reason}; change it by hand if it is meant")
    }
}

/// The step, for one file.
pub struct TextMatcher {
    step: Replace,
    /// `None` if the file has no tags.
    in_tags: Option<TagReplacement>,
}

impl TextMatcher {
    pub fn new(step: &Replace, file: &File) -> TextMatcher {
        let reach = if step.within.is_some() { TagReach::Some } else { TagReach::All };
        let owner = file.format().and_then(|format| format.tag_owner(file.text()));
        let in_tags = owner
            .map(|owner| TagReplacement::new(&step.text, &step.with, owner, file.text(), reach));
        TextMatcher { step: step.clone(), in_tags }
    }

    pub fn replace(&self, text: &str) -> String {
        let mut replaced = String::new();
        let mut copied = 0;
        for found in self.matches(text).iter().filter(|found| found.is_replaced()) {
            replaced += &text[copied..found.start];
            replaced += &found.new;
            copied = found.end;
        }
        replaced + &text[copied..]
    }

    /// For the editor, which first tries a rewrite on the string as it is written. An expression
    /// such as `^a.*` must not see the quotes.
    pub fn rewrite_of(self: Arc<Self>, old: &str) -> Rewrite {
        let old = old.to_owned();
        Arc::new(move |text| {
            if self.step.regex.is_none() || text == old {
                return self.replace(text);
            }
            for quote in ['"', '\''] {
                if let Some(inner) =
                    text.strip_prefix(quote).and_then(|own| own.strip_suffix(quote))
                {
                    return format!("{quote}{}{quote}", self.replace(inner));
                }
            }
            self.replace(text)
        })
    }

    /// In the order of the text.
    pub fn matches(&self, text: &str) -> Vec<TextMatch> {
        match &self.step.regex {
            Some(regex) => self.regex_matches(regex, text),
            None => self.literal_matches(text),
        }
    }

    pub fn has_tags(&self, text: &str) -> bool {
        self.in_tags.as_ref().is_some_and(|in_tags| !in_tags.tags_in(text).is_empty())
    }

    fn regex_matches(&self, regex: &RegexReplacement, text: &str) -> Vec<TextMatch> {
        let tags = self.in_tags.as_ref().map_or(Vec::new(), |in_tags| in_tags.tags_in(text));
        let mut found = Vec::new();
        for groups in regex.pattern.captures_iter(text) {
            let whole = groups.get_match();
            let (start, end, new) = (whole.start(), whole.end(), regex.fill(&groups));
            if is_part_of_new_text(whole.as_str(), &new, text, start) {
                continue;
            }
            let next_tag = tags.get(tags.partition_point(|tag| tag.span.range().end <= start));
            let kind = match next_tag {
                Some(tag) if tag.span.range().start < end => {
                    MatchKind::Doubtful(ReplaceDoubt::RegexInTag)
                }
                _ => MatchKind::InText,
            };
            found.push(TextMatch { start, end, new, kind });
        }
        found
    }

    fn literal_match(&self, start: usize, kind: MatchKind) -> TextMatch {
        TextMatch { start, end: start + self.step.text.len(), new: self.step.with.clone(), kind }
    }

    fn literal_matches(&self, text: &str) -> Vec<TextMatch> {
        let in_text = |start| self.literal_match(start, MatchKind::InText);
        let Some(in_tags) = &self.in_tags else {
            return self.starts(text, 0..text.len()).into_iter().map(in_text).collect();
        };

        let tags = in_tags.tags_in(text);
        let mut found = Vec::new();
        let mut done = 0;
        for tag in &tags {
            let range = tag.span.range();
            found.extend(self.starts(text, done..range.start).into_iter().map(in_text));
            done = range.end;
            let starts = self.starts(text, range);
            for (&start, verdict) in starts.iter().zip(in_tags.judge(text, tag, &starts)) {
                let kind = match verdict {
                    MatchVerdict::Leave => continue,
                    MatchVerdict::Ask(doubt) => MatchKind::Doubtful(ReplaceDoubt::InTag(doubt)),
                    MatchVerdict::LeaveInString => MatchKind::PartOfWord,
                    _ if in_tags.is_outer_name(text, tag, start) => MatchKind::OuterName,
                    MatchVerdict::Replace => MatchKind::InTag,
                };
                found.push(self.literal_match(start, kind));
            }
        }
        found.extend(self.starts(text, done..text.len()).into_iter().map(in_text));

        let edges: Vec<u32> = tags.iter().flat_map(|tag| [tag.span.start, tag.span.end]).collect();
        for start in self.starts(text, 0..text.len()) {
            let next_edge = edges.get(edges.partition_point(|&edge| edge as usize <= start));
            if next_edge.is_some_and(|&edge| (edge as usize) < start + self.step.text.len()) {
                found
                    .push(self.literal_match(start, MatchKind::Doubtful(ReplaceDoubt::AcrossTags)));
            }
        }
        found.sort_by_key(|found| found.start);
        found
    }

    fn starts(&self, text: &str, part: Range<usize>) -> Vec<usize> {
        let found = text[part.clone()].match_indices(&self.step.text);
        let starts = found.map(|(distance, _)| part.start + distance);
        let Replace { text: old, with: new, .. } = &self.step;
        starts.filter(|&start| !is_part_of_new_text(old, new, text, start)).collect()
    }
}

/// With `a` going to `a.b`, a second run must leave `a.b` alone.
fn is_part_of_new_text(old: &str, new: &str, text: &str, start: usize) -> bool {
    for (offset, _) in new.match_indices(old) {
        let rest = start.checked_sub(offset).and_then(|new_start| text.get(new_start..));
        if rest.is_some_and(|rest| rest.starts_with(new)) {
            return true;
        }
    }
    false
}
