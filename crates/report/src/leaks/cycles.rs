//! The retain cycles in a snapshot, with those that look alike counted together.

use super::Analysis;
use super::graph::{self, Cycle};
use super::plans::Link;
use crate::json::{Json, object};
use crate::output::Output;
use crate::process::Allocation;
use crate::symbols::Symbols;
use crate::{Map, history, suppressions};

/// A longer path is cut off.
const MOST_STEPS: usize = 24;

pub struct Step<'a> {
    pub holder: &'a Allocation,
    /// Of its class, and then of the superclasses.
    pub names: &'a [String],
    pub link: &'a Link,
    /// How many holders in a row have this link.
    pub times: usize,
}

pub struct RetainCycle<'a> {
    /// Of the first one found.
    pub steps: Vec<Step<'a>>,
    /// How many objects it has, with those left out of `steps`.
    length: usize,
    group_size: usize,
    is_cut_short: bool,
    pub count: usize,
    /// How many of them nothing outside owns.
    abandoned: usize,
}

impl Step<'_> {
    pub fn remarks(&self) -> String {
        let inferred = if self.link.is_inferred() { " (inferred)" } else { "" };
        if self.times == 1 { inferred.to_owned() } else { format!("{inferred} ({} times)", self.times) }
    }
}

/// Also returns how many are suppressed.
pub fn find<'a>(
    analysis: &'a Analysis<'_>,
    symbols: &mut Symbols<'_>,
    output: &Output<'_>,
) -> (Vec<RetainCycle<'a>>, usize) {
    let Analysis { snapshot, owners, .. } = analysis;
    let from_other_owner = owners.distances(&analysis.has_other_owner);
    let (mut found, mut by_shape) = (Vec::new(), Map::<Vec<usize>, usize>::default());
    let (rules, mut verdicts, mut suppressed) = (&output.options.suppressions, Map::<usize, usize>::default(), 0);
    let mut is_suppressed = |node: u32| {
        let site = snapshot.objects[node as usize].site;
        let judge = || suppressions::cover(rules, "retain-cycle", snapshot.names(node), &symbols.stack(site)).into();
        *verdicts.entry(crate::join(snapshot.plan(node).name, site)).or_insert_with(judge) != 0
    };
    owners.for_each_cycle(&mut |Cycle { steps, group_size, is_cut_short }| {
        if !rules.is_empty() && steps.iter().any(|step| is_suppressed(step.0)) {
            return suppressed += 1;
        }
        // The oldest instance is most often the owner of the rest.
        let age = |holder: &Allocation| (holder.is_part_of_block(), holder.born);
        steps.rotate_left((0..steps.len()).min_by_key(|&it| age(&snapshot.objects[steps[it].0 as usize])).unwrap_or(0));
        let runs = || steps.chunk_by(|one, next| one.1 == next.1).take(MOST_STEPS);
        let shape = runs().flat_map(|run| [run[0].1 as usize, run.len()]).collect();
        let index = *by_shape.entry(shape).or_insert(found.len());
        if index == found.len() {
            let step = |run: &[(u32, u32)]| {
                let (node, kind) = run[0];
                let holder = &snapshot.objects[node as usize];
                Step { holder, names: snapshot.names(node), link: snapshot.link(kind), times: run.len() }
            };
            let (length, steps) = (steps.len(), runs().map(step).collect());
            found.push(RetainCycle { steps, length, group_size, is_cut_short, count: 0, abandoned: 0 });
        }
        found[index].count += 1;
        found[index].abandoned += usize::from(from_other_owner[steps[0].0 as usize] == graph::NONE);
    });
    (found, suppressed)
}

impl RetainCycle<'_> {
    pub fn left_out(&self) -> usize {
        self.length - self.steps.iter().map(|step| step.times).sum::<usize>()
    }

    /// Such as `Parent._child -> Child._callback -> block -> Parent`.
    fn path(&self) -> String {
        let mut path = String::new();
        for step in &self.steps {
            path += &format!("{}{}{} -> ", step.names[0], step.link.suffix, step.remarks());
        }
        if self.left_out() != 0 {
            path += &format!("({} more) -> ", self.left_out());
        }
        path + &self.steps[0].names[0]
    }

    pub fn report(&self, analysis: &Analysis<'_>, symbols: &mut Symbols<'_>, output: &mut Output<'_>) {
        let &Self { count, abandoned, length, group_size, is_cut_short, .. } = self;
        let path = self.path();
        let mut text = format!("retain cycle: {path}\n  {count} like this; {abandoned} that nothing else owns\n");
        if group_size > length {
            text += &format!("  it is one of the cycles among {group_size} objects that all keep each other alive\n");
        }
        if is_cut_short {
            text += &format!("  only {} of those cycles are shown\n", graph::MOST_PER_GROUP);
        }
        let steps: Vec<_> = self.steps.iter().map(|step| step.describe(analysis, symbols, &mut text)).collect();
        // With no kind, it also covers the cycle's objects once they are lost.
        let first = &self.steps[0];
        let line = suppressions::advise(None, Some(&first.names[0]), &symbols.stack(first.holder.site), &mut text);
        let record = object! {
            "path": path,
            "count": count,
            "abandoned": abandoned,
            "length": length,
            "group_size": group_size,
            "cut_short": is_cut_short,
            "steps": steps,
            "suppression": line,
        };
        output.add("retain-cycle", &text, record);
    }
}

impl Step<'_> {
    fn describe(&self, analysis: &Analysis<'_>, symbols: &mut Symbols<'_>, text: &mut String) -> Json {
        let &Self { holder, names, link, times } = self;
        let (address, code) = (format!("{:#x}", holder.address), link.code.map(|code| symbols.place_of(code)));
        let stack = symbols.stack(holder.site);
        let from = code.as_ref().map_or_else(String::new, |code| format!(" from {code},"));
        *text += &stack.text(2, &format!("{} {address},{from} allocated", names[0]));
        let ivar = link.suffix.trim_end_matches("[]").strip_prefix('.').filter(|_| link.via != "association");
        object! {
            "class": &*names[0],
            "object": address,
            "via": link.via,
            "ivar": ivar.map_or(Json::Null, Json::from),
            "inferred": link.is_inferred(),
            "times": times,
            "code": code.map_or(Json::Null, Json::from),
            "allocated": stack.json(),
            "history": history::describe(&analysis.process.history(holder.address), holder.owners as isize, symbols, text),
        }
    }
}
