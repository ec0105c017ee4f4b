//! The live objects by class and by stack, and how they have grown.

use super::snapshot::Snapshot;
use crate::json::{Json, object};
use crate::output::Output;
use crate::symbols::Symbols;
use crate::{Map, join, largest_first, sort_pairs, split};
use std::hash::BuildHasher;

const CLASSES_IN_SUMMARY: usize = 4;
/// The text shows allocation sites for this many classes, the most numerous.
const CLASSES_WITH_SITES: usize = 10;
const SITES_PER_CLASS: usize = 3;

/// One object, as `(join(name, site), size)`. A list of them is sorted.
type Member = (usize, usize);

fn by_class(members: &[Member]) -> Vec<&[Member]> {
    members.chunk_by(|one, next| split(one.0).0 == split(next.0).0).collect()
}

fn by_site(members: &[Member]) -> Vec<&[Member]> {
    members.chunk_by(|one, next| one.0 == next.0).collect()
}

fn name_of<'a>(snapshot: &'a Snapshot, members: &[Member]) -> &'a str {
    &snapshot.plans.names[split(members[0].0).0 as usize][0]
}

fn bytes_of(members: &[Member]) -> usize {
    members.iter().map(|member| member.1).sum()
}

pub fn take(snapshot: &Snapshot) -> Vec<Member> {
    let objects = (0..).zip(&snapshot.objects);
    let mut members: Vec<_> =
        objects.map(|(node, it)| (join(snapshot.plan(node).name, it.site), it.size as usize)).collect();
    sort_pairs(&mut members);
    members
}

/// Such as "3 Parent, 1 block", and a row for each class.
pub fn summary(snapshot: &Snapshot, members: &[Member]) -> (String, Vec<Json>) {
    let (classes, mut parts, mut rows) = (by_class(members), Vec::new(), Vec::new());
    for class in largest_first(&classes, |class| class.len()) {
        let name = name_of(snapshot, class);
        parts.push(format!("{} {name}", class.len()));
        rows.push(object! { "class": name, "count": class.len(), "bytes": bytes_of(class) });
    }
    if parts.len() > CLASSES_IN_SUMMARY + 1 {
        parts.truncate(CLASSES_IN_SUMMARY);
        parts.push(format!("and {} more classes", classes.len() - CLASSES_IN_SUMMARY));
    }
    (parts.join(", "), rows)
}

pub fn report(snapshot: &Snapshot, members: &[Member], symbols: &mut Symbols<'_>, output: &mut Output<'_>) {
    let (options, classes) = (output.options, by_class(members));
    if classes.is_empty() {
        return;
    }
    if !options.live && !options.json {
        let text = format!("live objects by class: {} (--live lists them)\n", summary(snapshot, members).0);
        return output.add("live-objects", &text, Json::Null);
    }
    let (mut text, mut rows) = (String::from("live objects by class:\n"), Vec::new());
    for (rank, class) in largest_first(&classes, |class| class.len()).enumerate() {
        let (name, bytes, sites) = (name_of(snapshot, class), bytes_of(class), by_site(class));
        text += &format!("  {} {name} ({bytes} bytes)\n", class.len());
        let shown = if options.json || rank < CLASSES_WITH_SITES { SITES_PER_CLASS } else { 0 };
        let (mut site_rows, mut elsewhere) = (Vec::new(), class.len());
        for site in largest_first(&sites, |site| site.len()).take(shown) {
            let stack = symbols.stack(split(site[0].0).1);
            text += &stack.text(4, &format!("{} allocated", site.len()));
            site_rows.push(object! { "count": site.len(), "stack": stack.json() });
            elsewhere -= site.len();
        }
        if shown != 0 && elsewhere != 0 {
            text += &format!("    {elsewhere} allocated elsewhere\n");
        }
        rows.push(object! { "class": name, "count": class.len(), "bytes": bytes, "sites": site_rows });
    }
    output.add("live-objects", &text, object! { "classes": rows });
}

/// Says what has grown since the report that returned `baseline`, and returns the next.
pub fn report_growth(
    snapshot: &Snapshot,
    members: &[Member],
    baseline: Option<&[usize]>,
    symbols: &mut Symbols<'_>,
    output: &mut Output<'_>,
) -> Vec<usize> {
    const WHOLE_CLASS: u32 = u32::MAX;
    let before: Map<usize, usize> = baseline.unwrap_or_default().chunks_exact(2).map(|it| (it[0], it[1])).collect();
    // A name's number lasts for only one report.
    let key_of = |members: &[Member], site| join(before.hasher().hash_one(name_of(snapshot, members)) as u32, site);
    let site_of = |members: &[Member]| split(members[0].0).1;
    let growth_of =
        |members: &[Member], site| members.len().saturating_sub(*before.get(&key_of(members, site)).unwrap_or(&0));
    let (classes, mut next, mut rows) = (by_class(members), Vec::new(), Vec::new());
    let mut text = String::from("growth since the last report:\n");
    for class in largest_first(&classes, |class| growth_of(class, WHOLE_CLASS)) {
        let (name, growth, sites) = (name_of(snapshot, class), growth_of(class, WHOLE_CLASS), by_site(class));
        next.extend([key_of(class, WHOLE_CLASS), class.len()]);
        sites.iter().for_each(|site| next.extend([key_of(site, site_of(site)), site.len()]));
        if growth == 0 || baseline.is_none() {
            continue;
        }
        text += &format!("  +{growth} {name} (now {})\n", class.len());
        let shown = if output.options.json || rows.len() < CLASSES_WITH_SITES { SITES_PER_CLASS } else { 0 };
        let mut site_rows = Vec::new();
        for site in largest_first(&sites, |site| growth_of(site, site_of(site))).take(shown) {
            let growth @ 1.. = growth_of(site, site_of(site)) else { break };
            let stack = symbols.stack(site_of(site));
            text += &stack.text(4, &format!("+{growth} allocated"));
            site_rows.push(object! { "growth": growth, "count": site.len(), "stack": stack.json() });
        }
        rows.push(object! { "class": name, "growth": growth, "count": class.len(), "sites": site_rows });
    }
    match baseline {
        None if output.options.quiet => {}
        None => output.note("ask again to see what has grown since this report"),
        Some(_) if rows.is_empty() => {
            output.add("growth", "no class has grown since the last report\n", object! { "classes": rows })
        }
        Some(_) => output.add("growth", &text, object! { "classes": rows }),
    }
    next
}
