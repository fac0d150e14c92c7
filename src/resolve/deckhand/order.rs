//! The order in which the documents of a site are rendered.
//!
//! Any order that puts a document after its parent and its sources gives the same result, unless one
//! writes into what it shares with another. So this is just the order that Deckhand gets from networkx.

use indexmap::{IndexMap, IndexSet};

use super::site::RenderedSite;
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault, SiteMistake};
use crate::base::span::DocSpan;

/// So many documents of a cycle are named.
const LONGEST_SHOWN_CYCLE: usize = 12;

/// What each document waits for. Both are in the order in which they were first named.
type Prerequisites = IndexMap<usize, IndexSet<usize>>;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    /// At this position of the path that is being followed.
    OnPath(usize),
    Done,
}

/// Reports each cycle, and cuts it.
pub(super) fn of_rendering(site: &mut RenderedSite) -> Vec<usize> {
    let mut needs = needs_of(site);
    cut_cycles(site, &mut needs);

    let mut waiting = vec![0; site.documents.len()];
    for &needed in needs.values().flatten() {
        waiting[needed] += 1;
    }
    let mut order: Vec<usize> = needs.keys().copied().filter(|&own| waiting[own] == 0).collect();
    let mut done = 0;
    while let Some(&position) = order.get(done) {
        for &needed in &needs[&position] {
            waiting[needed] -= 1;
            if waiting[needed] == 0 {
                order.push(needed);
            }
        }
        done += 1;
    }
    order.reverse();
    order.extend((0..site.documents.len()).filter(|own| !needs.contains_key(own)));
    order
}

fn needs_of(site: &RenderedSite) -> Prerequisites {
    let mut needs = Prerequisites::default();
    for (position, document) in site.documents.iter().enumerate() {
        let substitutions = document.header.substitutions.iter();
        let sources = substitutions.filter_map(|own| site.sources.get(&own.source).copied());
        for needed in site.base_of(position).into_iter().chain(sources) {
            needs.entry(position).or_default().insert(needed);
            needs.entry(needed).or_default();
        }
    }
    needs
}

/// A search in depth, with its own stack, since a chain of sources may be as long as the site.
fn cut_cycles(site: &mut RenderedSite, needs: &mut Prerequisites) {
    let mut visits = vec![Visit::NotYet; site.documents.len()];
    let mut followed = vec![0; site.documents.len()];
    for start in needs.keys().copied().collect::<Vec<usize>>() {
        if visits[start] != Visit::NotYet {
            continue;
        }
        visits[start] = Visit::OnPath(0);
        let mut path = vec![start];
        while let Some(&position) = path.last() {
            let Some(&needed) = needs[&position].get_index(followed[position]) else {
                visits[position] = Visit::Done;
                path.pop();
                continue;
            };
            if let Visit::OnPath(first) = visits[needed] {
                report_cycle(site, &path[first..]);
                needs[&position].swap_remove(&needed);
                continue;
            }
            followed[position] += 1;
            if visits[needed] == Visit::NotYet {
                visits[needed] = Visit::OnPath(path.len());
                path.push(needed);
            }
        }
    }
}

/// Each document of `cycle` waits for the next, and the last for the first. The last is rendered
/// first, so the others get its fault. That lies at a substitution, since parents make no cycle.
fn report_cycle(site: &mut RenderedSite, cycle: &[usize]) {
    let Some(&last) = cycle.last() else { return };
    let name = |&position: &usize| site.documents[position].header.name.name;
    let mut names: Vec<Name> = cycle.iter().take(LONGEST_SHOWN_CYCLE).map(name).collect();
    if cycle.len() > LONGEST_SHOWN_CYCLE {
        names.push(Name::new("…"));
    }
    names.push(names[0]);

    for step in (0..cycle.len()).rev() {
        let (reader, source) = (cycle[step], cycle[(step + 1) % cycle.len()]);
        let header = site.documents[reader].header.clone();
        let mut substitutions = header.substitutions.iter();
        if let Some(found) =
            substitutions.find(|own| site.sources.get(&own.source) == Some(&source))
        {
            let place = DocSpan { doc: site.documents[reader].doc, span: found.source_span };
            let fault = Fault::new(place, Cause::Site(SiteMistake::Cycle(names)));
            site.documents[last].faults.push(fault);
            return;
        }
    }
}
