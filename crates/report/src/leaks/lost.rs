//! The objects that nothing can reach, with the roots of each leak apart from what they keep alive.

use super::graph::NONE;
use super::plans::{Hold, INTERIOR};
use super::{Analysis, census};
use crate::json::object;
use crate::output::Output;
use crate::symbols::{Stack, Symbols};
use crate::{Map, counted, gnustep, history, join, largest_first, sort_pairs, split, suppressions};

/// The text shows this many groups, the largest.
const MOST_GROUPS: usize = 20;

/// The roots of leaks that have one class and one stack.
struct Group {
    /// The oldest.
    example: u32,
    has_inferred_owner: bool,
    stack: Stack,
    count: usize,
    bytes: usize,
    /// The name and the size of each object that they keep alive.
    kept: Vec<(usize, usize)>,
    kept_bytes: usize,
}

#[derive(Default)]
pub struct Lost {
    groups: Vec<Group>,
    /// Of those that are reported, with what they keep alive.
    pub count: usize,
    pub suppressed: usize,
}

/// For each node that is lost, the root that keeps it alive; and all the roots, oldest first.
fn find_keepers(analysis: &Analysis<'_>) -> (Vec<u32>, Vec<u32>) {
    let Analysis { snapshot, is_reachable, has_other_owner, .. } = analysis;
    // An owner that no pointer explains is the missing release. In a cycle there may be none.
    let lost = snapshot.objects.iter().enumerate().filter(|&(node, _)| !is_reachable[node]);
    let mut order: Vec<_> = lost.map(|(node, it)| (join(u32::from(!has_other_owner[node]), it.born), node)).collect();
    sort_pairs(&mut order);
    let (mut keepers, mut roots, mut pending) = (vec![NONE; snapshot.node_count()], Vec::new(), Vec::new());
    for (_, root) in order {
        if keepers[root] == NONE {
            keepers[root] = root as u32;
            roots.push(root as u32);
            pending.push(root as u32);
        }
        while let Some(node) = pending.pop() {
            for edge in snapshot.pointers.edges_of(node) {
                let keeper = &mut keepers[edge.target as usize];
                let may_keep = edge.kind == INTERIOR || snapshot.link(edge.kind).hold != Hold::None;
                if may_keep && !is_reachable[edge.target as usize] && [NONE, edge.target].contains(keeper) {
                    pending.extend((*keeper == NONE).then_some(edge.target));
                    *keeper = root as u32;
                }
            }
        }
    }
    // A root that a later one reached is only kept alive after all.
    for node in roots.iter().rev().map(|&root| root as usize).chain(0..snapshot.objects.len()) {
        keepers[node] = keepers.get(keepers[node] as usize).copied().unwrap_or(NONE);
    }
    roots.retain(|&root| keepers[root as usize] == root);
    (keepers, roots)
}

/// A forked child leaves out what its parent allocated.
pub fn find(analysis: &Analysis<'_>, forked_at: u32, symbols: &mut Symbols<'_>, output: &Output<'_>) -> Lost {
    let (snapshot, (keepers, roots)) = (&analysis.snapshot, find_keepers(analysis));
    let key_of = |root: u32| join(snapshot.plan(root).name, snapshot.objects[root as usize].site);
    let (mut groups, mut by_key, mut by_text) = (Vec::new(), Map::<usize, usize>::default(), Map::default());
    let is_own = |root: &u32| snapshot.objects.get(*root as usize).is_some_and(|root| root.born >= forked_at);
    let mut has_inferred_owner = vec![false; snapshot.objects.len()];
    for edge in (0..snapshot.objects.len() as u32).flat_map(|holder| analysis.owners.edges_of(holder)) {
        has_inferred_owner[edge.target as usize] |= snapshot.link(edge.kind).is_inferred();
    }
    for example in roots.into_iter().filter(is_own) {
        let (name, site) = split(key_of(example));
        // Two stacks may differ only in frames that are not shown.
        by_key.entry(key_of(example)).or_insert_with(|| {
            let stack = symbols.stack(site);
            let index = *by_text.entry(stack.text(0, &name.to_string())).or_insert(groups.len());
            if index == groups.len() {
                let (has_inferred_owner, kept) = (has_inferred_owner[example as usize], Vec::new());
                groups.push(Group { example, has_inferred_owner, stack, count: 0, bytes: 0, kept, kept_bytes: 0 });
            }
            index
        });
    }
    for ((node, object), keeper) in (0..).zip(&snapshot.objects).zip(keepers).filter(|(_, keeper)| is_own(keeper)) {
        let (group, size) = (&mut groups[by_key[&key_of(keeper)]], object.size as usize);
        if keeper == node {
            (group.count, group.bytes) = (group.count + 1, group.bytes + size);
        } else {
            group.kept.push((join(snapshot.plan(node).name, 0), size));
            group.kept_bytes += size;
        }
    }
    let mut lost = Lost::default();
    let rules =
        [suppressions::parse(gnustep::OWN_LEAKS).unwrap_or_default(), output.options.suppressions.clone()].concat();
    for mut group in groups {
        if suppressions::cover(&rules, "lost", snapshot.names(group.example), &group.stack) {
            lost.suppressed += group.count + group.kept.len();
        } else {
            lost.count += group.count + group.kept.len();
            sort_pairs(&mut group.kept);
            lost.groups.push(group);
        }
    }
    lost
}

fn report_group(analysis: &Analysis<'_>, group: &Group, symbols: &mut Symbols<'_>, output: &mut Output<'_>) {
    let &Group { example, has_inferred_owner, ref stack, count, bytes, ref kept, kept_bytes } = group;
    let (class, object) = (&*analysis.snapshot.names(example)[0], &analysis.snapshot.objects[example as usize]);
    let address = format!("{:#x}", object.address);
    let mut text =
        format!("lost: {count} {class} ({bytes} bytes){} {address}\n", if count == 1 { " at" } else { ", such as" });
    let (kept_classes, kept_rows) = census::summary(&analysis.snapshot, kept);
    if !kept.is_empty() {
        text += &format!("  keeping alive {} more ({kept_bytes} bytes): {kept_classes}\n", kept.len());
    }
    let is_in_cycle = !analysis.has_other_owner[example as usize] && object.owners != 0;
    text += match (is_in_cycle, has_inferred_owner) {
        (true, true) => "  the cause is a retain cycle, or else a missing release if its inferred step does not own\n",
        (true, false) => "  the cause is a retain cycle\n",
        (false, _) => "",
    };
    text += &stack.text(2, &format!("{count} allocated"));
    let entries = analysis.process.history(object.address);
    let history = history::describe(&entries, object.owners as isize, symbols, &mut text);
    let line = suppressions::advise(Some("lost"), Some(class), stack, &mut text);
    let record = object! {
        "class": class,
        "count": count,
        "bytes": bytes,
        "object": address,
        "allocated": stack.json(),
        "kept": kept_rows,
        "in_cycle": is_in_cycle,
        "history": history,
        "suppression": line,
    };
    output.add("lost", &text, record);
}

pub fn report(analysis: &Analysis<'_>, lost: &Lost, symbols: &mut Symbols<'_>, output: &mut Output<'_>) {
    let shown = if output.options.json || output.options.live { usize::MAX } else { MOST_GROUPS };
    for group in largest_first(&lost.groups, |group| group.bytes + group.kept_bytes).take(shown) {
        report_group(analysis, group, symbols, output);
    }
    if let Some(more @ 1..) = lost.groups.len().checked_sub(shown) {
        output.note(&format!("objects were lost from {}; --live shows them all", counted(more, "more stack")));
    }
}
