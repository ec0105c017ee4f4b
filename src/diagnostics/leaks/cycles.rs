//! The retain cycles in a snapshot, with those that look alike counted together.

use super::graph::Cycle;
use super::plans::{BLOCK, Link, VARIABLE};
use super::snapshot::{Node, Snapshot};
use crate::sys::new_map;

/// A longer path is cut off.
const MOST_STEPS: usize = 24;

pub struct Step<'a> {
    pub holder: &'a Node,
    pub name: &'a str,
    pub link: &'a Link,
    /// How many holders in a row have this link.
    pub times: usize,
}

pub struct RetainCycle<'a> {
    /// Of the first one found.
    pub steps: Vec<Step<'a>>,
    /// How many objects it has, with those left out of `steps`.
    pub length: usize,
    pub group_size: usize,
    pub is_cut_short: bool,
    pub count: usize,
    /// How many of them nothing outside owns.
    pub abandoned: usize,
}

impl RetainCycle<'_> {
    pub fn left_out(&self) -> usize {
        self.length - self.steps.iter().map(|step| step.times).sum::<usize>()
    }

    /// Such as `Parent._child -> Child._callback -> block -> Parent`.
    #[cold]
    pub fn path(&self) -> String {
        let mut path = String::new();
        for step in &self.steps {
            path += &format!("{}{}{} -> ", step.name, step.link.suffix, step.remarks());
        }
        if self.left_out() != 0 {
            path += &format!("({} more) -> ", self.left_out());
        }
        path + self.steps[0].name
    }
}

impl Step<'_> {
    pub fn remarks(&self) -> String {
        let inferred = if self.link.is_inferred { " (inferred)" } else { "" };
        if self.times == 1 { inferred.to_owned() } else { format!("{inferred} ({} times)", self.times) }
    }
}

#[cold]
pub fn find(snapshot: &Snapshot) -> Vec<RetainCycle<'_>> {
    let Snapshot { nodes, names, links, graph } = snapshot;
    let is_owned = graph.owned_from_outside(nodes.iter().map(|node| node.owners).collect());
    let (mut found, mut by_shape) = (Vec::new(), new_map::<Vec<usize>, usize>());
    graph.for_each_cycle(&mut |Cycle { steps, group_size, is_cut_short }| {
        // The oldest instance is most often the owner of the rest.
        let age = |node: u32| ([BLOCK, VARIABLE].contains(&nodes[node as usize].name), node);
        steps.rotate_left((0..steps.len()).min_by_key(|&index| age(steps[index].0)).unwrap_or(0));
        let runs = || steps.chunk_by(|one, next| one.1 == next.1).take(MOST_STEPS);
        let shape = runs().flat_map(|run| [run[0].1 as usize, run.len()]).collect();
        let index = *by_shape.entry(shape).or_insert(found.len());
        if index == found.len() {
            let step = |run: &[(u32, u32)]| {
                let holder = &nodes[run[0].0 as usize];
                Step { holder, name: &names[holder.name as usize], link: &links[run[0].1 as usize], times: run.len() }
            };
            let (length, steps) = (steps.len(), runs().map(step).collect());
            found.push(RetainCycle { steps, length, group_size, is_cut_short, count: 0, abandoned: 0 });
        }
        found[index].count += 1;
        found[index].abandoned += usize::from(!is_owned[steps[0].0 as usize]);
    });
    found
}
