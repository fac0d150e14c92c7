//! The white space that an engine takes away beside a tag.

use super::Engine;
use super::tags::{Delimiters, Tag, TagRole, TrimMark, ends_in_margin};

/// The settings of an engine. A template does not say which it is rendered with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trimming {
    /// Only `-` trims. That is Go, and the default of Jinja, Salt and cookiecutter.
    Marks,
    TrimAndLstripBlocks,
    LstripBlocks,
    TrimBlocks,
    /// No engine does this: the line of a tag counts as an empty one. It is for a template that has
    /// a choice of branches which is not YAML under any settings, and may never be made.
    Ignored,
}

impl Trimming {
    /// The likeliest first.
    pub fn of(engine: Engine) -> &'static [Trimming] {
        use Trimming::{LstripBlocks, Marks, TrimAndLstripBlocks, TrimBlocks};
        match engine {
            Engine::Jinja => &[Marks, TrimAndLstripBlocks, LstripBlocks, TrimBlocks],
            Engine::Go => &[Marks],
        }
    }

    /// The names of Jinja's options, if any is on.
    pub fn options(self) -> Option<&'static str> {
        match self {
            Trimming::Marks | Trimming::Ignored => None,
            Trimming::TrimAndLstripBlocks => Some("`trim_blocks` and `lstrip_blocks`"),
            Trimming::LstripBlocks => Some("`lstrip_blocks`"),
            Trimming::TrimBlocks => Some("`trim_blocks`"),
        }
    }

    /// Where the text after a tag starts, by the settings alone.
    pub(super) fn start_after(self, text: &str, tag: &Tag) -> usize {
        let end = tag.span.range().end;
        let trims_blocks = matches!(self, Trimming::TrimAndLstripBlocks | Trimming::TrimBlocks);
        // Jinja2 spares the line break after `raw`.
        if !trims_blocks || !follows_settings(tag, tag.right) || tag.inner(text) == "raw" {
            return end;
        }
        let line_break =
            ["\r\n", "\n", "\r"].into_iter().find(|&mark| text[end..].starts_with(mark));
        end + line_break.map_or(0, str::len)
    }

    /// Where the text before a tag ends, by the settings alone.
    pub(super) fn end_before(self, text: &str, tag: &Tag) -> usize {
        let before = &text[..tag.span.range().start];
        let strips = matches!(self, Trimming::TrimAndLstripBlocks | Trimming::LstripBlocks);
        if strips && follows_settings(tag, tag.left) && ends_in_margin(before) {
            return before.trim_end_matches([' ', '\t']).len();
        }
        before.len()
    }
}

fn follows_settings(tag: &Tag, mark: TrimMark) -> bool {
    tag.marks != Delimiters::Expression && mark == TrimMark::None && tag.role != TagRole::Verbatim
}
