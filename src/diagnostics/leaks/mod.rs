//! The report of live objects and retain cycles.

pub mod captures;
mod collections;
mod cycles;
mod graph;
mod picture;
mod plans;
mod snapshot;

use super::live::LIVE;
use super::options;
use super::report::json::{Json, object};
use super::report::{self, Symbols, counted};
use super::sites::List;
use crate::compat::foundation;
use crate::model::registry;
use crate::sys::warning;
use cycles::RetainCycle;
use snapshot::{Node, Snapshot};

/// The text shows allocation sites for this many classes, the most numerous.
const CLASSES_WITH_SITES: usize = 10;
const SITES_PER_CLASS: usize = 3;

pub fn count_cycles() -> usize {
    cycles::find(&Snapshot::take()).iter().map(|cycle| cycle.count).sum()
}

/// Of the class that has `name`, or else of every kind.
pub fn count_live(name: Option<&str>) -> usize {
    let Snapshot { nodes, names, .. } = Snapshot::take();
    nodes.iter().filter(|node| name.is_none_or(|name| names[node.name as usize] == name)).count()
}

/// Why some or all of the program's objects are not in the runtime's heap.
pub fn blind_spot() -> Option<&'static str> {
    // GNUstep hands the runtime its allocation and its pools together, or neither.
    if foundation::own_pools().is_some()
        && registry::class_named(c"NSObject").is_some()
        && !super::foundation::is_attached()
    {
        Some("this Foundation allocates its own objects, so their leaks, cycles and zombies cannot be seen")
    } else if LIVE.lock().total == 0 {
        Some("the runtime allocated no object; any that the program allocates for itself cannot be seen")
    } else {
        None
    }
}

/// Returns how many cycles there are.
#[cold]
pub fn report() -> usize {
    let (snapshot, mut symbols) = (Snapshot::take(), Symbols::default());
    let cycles = cycles::find(&snapshot);
    if !options().quiet {
        report_live_objects(&snapshot, &mut symbols);
    }
    cycles.iter().for_each(|cycle| report_cycle(cycle, &mut symbols));
    let (total, objects) = (cycles.iter().map(|cycle| cycle.count).sum(), snapshot.nodes.len());
    if !options().quiet {
        let text = format!("{} among {}\n", counted(total, "retain cycle"), counted(objects, "live object"));
        report::write("leak-summary", &text, object! { "cycles": total, "live_objects": objects });
    }
    if let Some(file) = &options().graph
        && let Err(error) = std::fs::write(file, picture::draw(&cycles, &mut |code| symbols.place_of(code)))
    {
        warning!("cannot write the graph to {}: {error}", file.display());
    }
    total
}

#[cold]
fn report_live_objects(snapshot: &Snapshot, symbols: &mut Symbols) {
    let key = |node: &Node| (node.name as usize) << 32 | node.site.number();
    let mut sizes: Vec<_> = snapshot.nodes.iter().map(|node| (key(node), node.size as usize)).collect();
    sizes.sort_unstable();
    let classes =
        report::largest_first(sizes.chunk_by(|one, next| one.0 >> 32 == next.0 >> 32).collect(), |it| it.len());
    let (mut text, mut rows) = (String::from("live objects by class:\n"), Vec::new());
    for (rank, members) in classes.into_iter().enumerate() {
        let (name, bytes) = (&snapshot.names[members[0].0 >> 32], members.iter().map(|it| it.1).sum::<usize>());
        text += &format!("  {} {name} ({bytes} bytes)\n", members.len());
        let sites = report::largest_first(members.chunk_by(|one, next| one.0 == next.0).collect(), |it| it.len());
        let shown = if options().json || rank < CLASSES_WITH_SITES { SITES_PER_CLASS } else { 0 };
        let mut site_rows = Vec::new();
        for site in sites.iter().take(shown) {
            let stack = symbols.stack(List::numbered(site[0].0 as u32).words());
            text += &stack.text(4, &format!("{} allocated", site.len()));
            site_rows.push(object! { "count": site.len(), "stack": stack.json() });
        }
        let elsewhere: usize = sites.iter().skip(shown).map(|site| site.len()).sum();
        if shown != 0 && elsewhere != 0 {
            text += &format!("    {elsewhere} allocated elsewhere\n");
        }
        rows.push(object! { "class": &**name, "count": members.len(), "bytes": bytes, "sites": site_rows });
    }
    if !rows.is_empty() {
        report::write("live-objects", &text, object! { "classes": rows });
    }
}

#[cold]
fn report_cycle(cycle: &RetainCycle<'_>, symbols: &mut Symbols) {
    let &RetainCycle { count, abandoned, length, group_size, is_cut_short, .. } = cycle;
    let path = cycle.path();
    let mut text = format!("retain cycle: {path}\n  {count} like this; {abandoned} that nothing else owns\n");
    if group_size > length {
        text += &format!("  it is one of the cycles among {group_size} objects that all keep each other alive\n");
    }
    if is_cut_short {
        text += &format!("  only {} of those cycles are shown\n", graph::MOST_PER_GROUP);
    }
    let mut steps = Vec::new();
    for step in &cycle.steps {
        let (link, address) = (step.link, format!("{:#x}", step.holder.address));
        let code = link.code.map(|code| symbols.place_of(code));
        let stack = symbols.stack(step.holder.site.words());
        let from = code.as_ref().map_or_else(String::new, |code| format!(" from {code},"));
        text += &stack.text(2, &format!("{} {address},{from} allocated", step.name));
        steps.push(object! {
            "class": step.name,
            "object": address,
            "via": link.via,
            "ivar": link.suffix.strip_prefix('.').filter(|_| link.via != "association").map_or(Json::Null, Json::from),
            "inferred": link.is_inferred,
            "times": step.times,
            "code": code.map_or(Json::Null, Json::from),
            "allocated": stack.json(),
        });
    }
    let record = object! {
        "path": path,
        "count": count,
        "abandoned": abandoned,
        "length": length,
        "group_size": group_size,
        "cut_short": is_cut_short,
        "steps": steps,
    };
    report::write("retain-cycle", &text, record);
}
