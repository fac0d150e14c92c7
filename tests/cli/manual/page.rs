//! A page of the manual, divided into prose and fenced blocks.

use std::fs;

use crate::support::project;

pub struct Page {
    /// Starts at the top of the project.
    pub path: String,
    /// The lines outside fenced blocks.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub language: String,
    pub lines: Vec<String>,
}

impl Page {
    pub fn read(path: &str) -> Page {
        Page::parse(path, &fs::read_to_string(project(path)).unwrap())
    }

    pub fn parse(path: &str, text: &str) -> Page {
        let mut page = Page { path: path.to_owned(), prose: Vec::new(), blocks: Vec::new() };
        let mut open: Option<Block> = None;
        for line in text.lines() {
            if let Some(language) = line.trim_start().strip_prefix("```") {
                match open.take() {
                    Some(block) => page.blocks.push(block),
                    None => open = Some(Block { language: language.to_owned(), lines: Vec::new() }),
                }
            } else if let Some(block) = &mut open {
                block.lines.push(line.to_owned());
            } else {
                page.prose.push(line.to_owned());
            }
        }
        assert!(open.is_none(), "{path} has a block that is not closed");
        page
    }
}

pub fn all_pages() -> Vec<Page> {
    let mut pages = vec![Page::read("README.md"), Page::read("CHANGELOG.md")];
    for entry in fs::read_dir(project("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".md") {
            pages.push(Page::read(&format!("docs/{name}")));
        }
    }
    pages
}
