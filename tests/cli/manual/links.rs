//! Each relative link of the manual must lead to a file, and to a heading if it names one.

use regex::Regex;

use super::page::{Page, all_pages};
use crate::support::project;

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &Page) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in &page.prose {
        if !line.starts_with('#') {
            continue;
        }
        let mut anchor = String::new();
        for character in line.trim_start_matches('#').trim().to_lowercase().chars() {
            if character == ' ' {
                anchor.push('-');
            } else if character.is_alphanumeric() || character == '-' || character == '_' {
                anchor.push(character);
            }
        }
        anchors.push(anchor);
    }
    anchors
}

fn targets(page: &Page) -> Vec<String> {
    let link = Regex::new(r"\]\(([^)\s]+)\)").unwrap();
    let mut targets = Vec::new();
    for found in link.captures_iter(&page.prose.join("\n")) {
        if !found[1].contains("://") {
            targets.push(found[1].to_owned());
        }
    }
    targets
}

fn resolves(page: &Page, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let mut path = project(&page.path);
    if !file.is_empty() {
        path.set_file_name(file);
    }
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    // A reader has only the project, and nothing that lies beside it.
    let Ok(inside) = path.strip_prefix(project("").canonicalize().unwrap()) else {
        return false;
    };
    if anchor.is_empty() {
        return true;
    }
    anchors(&Page::read(inside.to_str().unwrap())).contains(&anchor.to_owned())
}

#[test]
fn each_link_resolves() {
    let mut broken = Vec::new();
    for page in all_pages() {
        for target in targets(&page) {
            if !resolves(&page, &target) {
                broken.push(format!("{}: {target}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let page = Page::read("docs/rules.md");
    assert!(resolves(&page, "#add-include"));
    assert!(resolves(&page, "../README.md#reclint"));
    assert!(!resolves(&page, "#no-such-heading"));
    assert!(!resolves(&page, "no-such-page.md"));
    assert!(!resolves(&page, "../.."));
}

#[test]
fn the_readme_lists_each_page() {
    let listed = targets(&Page::read("README.md"));
    for page in all_pages() {
        if page.path != "README.md" {
            assert!(listed.contains(&page.path), "the README has no link to {}", page.path);
        }
    }
}
