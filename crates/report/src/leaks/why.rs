//! The shortest chain of owners from a root to each instance of a class.

use super::Analysis;
use super::graph::{Edge, Graph, NONE};
use super::plans::{Hold, INTERIOR};
use super::roots::Place;
use super::snapshot::Root;
use crate::json::{Json, object};
use crate::output::Output;
use crate::pattern::matches_whole;
use crate::symbols::Symbols;
use crate::{Map, counted, join, largest_first};

const MOST_CHAINS: usize = 10;
const MOST_STEPS: usize = 24;

#[derive(Clone, Copy)]
struct Arrival {
    /// A node, or for a chain's first step an index into the roots.
    from: u32,
    kind: u32,
    is_first: bool,
    /// False if the pointer is not known to own.
    owns: bool,
    /// Chains that read the same have the same number.
    shape: u32,
}

pub struct Chains<'a> {
    analysis: &'a Analysis<'a>,
    arrivals: Vec<Arrival>,
    reached: Vec<u32>,
    /// For each root, a number that those with the same name share.
    root_names: Vec<u32>,
    shapes: Map<usize, usize>,
}

fn root_name(root: &Root, symbols: &mut Symbols<'_>) -> String {
    match (root.place, symbols.variable_at(root.address)) {
        (Place::Stack, _) => "a thread's stack".into(),
        (Place::Association, owner) => format!("an association of {}", owner.as_deref().unwrap_or("an object")),
        (_, Some(variable)) => format!("the variable {variable}"),
        (_, None) => "thread-local or mapped memory".into(),
    }
}

impl<'a> Chains<'a> {
    fn arrive(&mut self, from: u32, edge: Edge, is_first: bool, owns: bool) {
        const ROOT: u32 = 1 << 31;
        let snapshot = &self.analysis.snapshot;
        if self.arrivals[edge.target as usize].from != NONE {
            return;
        }
        let mut shape_after = |shape: u32, step: u32| {
            let next = self.shapes.len();
            *self.shapes.entry(join(shape, step)).or_insert(next) as u32
        };
        let shape = if is_first {
            shape_after(ROOT, self.root_names[from as usize])
        } else {
            let before = self.arrivals[from as usize];
            // A list's links are one step, however many there are.
            let is_repeated = before.kind == edge.kind && !before.is_first || !snapshot.is_object(from);
            if is_repeated { before.shape } else { shape_after(before.shape, edge.kind) }
        };
        self.arrivals[edge.target as usize] = Arrival { from, kind: edge.kind, is_first, owns, shape };
        self.reached.push(edge.target);
    }

    /// Goes on from the nodes in `reached` from `next` on, breadth first. Objects have the edges in `graph`.
    fn search(&mut self, mut next: usize, graph: &Graph, owns: bool) {
        let snapshot = &self.analysis.snapshot;
        while let Some(&node) = self.reached.get(next) {
            let edges = if snapshot.is_object(node) { graph } else { &snapshot.pointers }.edges_of(node);
            for &edge in edges.iter().filter(|edge| !owns || edge.kind != INTERIOR) {
                self.arrive(node, edge, false, owns);
            }
            next += 1;
        }
    }

    /// Owners come before other pointers, and variables before stacks.
    pub fn find(analysis: &'a Analysis<'a>, symbols: &mut Symbols<'_>) -> Self {
        let snapshot = &analysis.snapshot;
        let unreached = Arrival { from: NONE, kind: 0, is_first: false, owns: false, shape: 0 };
        let arrivals = vec![unreached; snapshot.node_count()];
        let mut numbers = Map::<String, usize>::default();
        let number_of = |root| {
            let next = numbers.len();
            *numbers.entry(root_name(root, symbols)).or_insert(next) as u32
        };
        let root_names = snapshot.roots.iter().map(number_of).collect();
        let mut chains = Self { analysis, arrivals, reached: Vec::new(), root_names, shapes: Map::default() };
        // A root can own only an object that has an owner to spare.
        let may_own =
            |edge: Edge| edge.kind != INTERIOR && *analysis.has_other_owner.get(edge.target as usize).unwrap_or(&true);
        for (is_stack, owns) in [(false, true), (true, true), (false, false), (true, false)] {
            let next = if owns { chains.reached.len() } else { 0 };
            for (number, root) in (0..).zip(&snapshot.roots) {
                if (root.place == Place::Stack) == is_stack && (!owns || may_own(root.edge)) {
                    chains.arrive(number, root.edge, true, owns);
                }
            }
            chains.search(next, if owns { &analysis.owners } else { &snapshot.pointers }, owns);
        }
        chains
    }

    fn path_to(&self, object: u32, symbols: &mut Symbols<'_>) -> Vec<String> {
        let snapshot = &self.analysis.snapshot;
        let (mut steps, mut arrival) = (Vec::<(String, usize)>::new(), self.arrivals[object as usize]);
        loop {
            let link = snapshot.link(arrival.kind);
            let mut step = match arrival.from {
                root if arrival.is_first => root_name(&snapshot.roots[root as usize], symbols),
                node if snapshot.is_object(node) => format!("{}{}", snapshot.names(node)[0], link.suffix),
                _ => "memory from malloc".into(),
            };
            if !arrival.is_first && snapshot.is_object(arrival.from) {
                step += &link.code.map_or_else(String::new, |code| format!(" from {}", symbols.place_of(code)));
                step += if arrival.owns && link.is_inferred() { " (inferred)" } else { "" };
            }
            if !arrival.owns {
                step += if link.hold == Hold::None { " (does not own)" } else { " (may not own)" };
            }
            match steps.last_mut() {
                Some((last, times)) if *last == step => *times += 1,
                _ => steps.push((step, 1)),
            }
            if arrival.is_first {
                break;
            }
            arrival = self.arrivals[arrival.from as usize];
        }
        if steps.len() > MOST_STEPS {
            let left_out: usize = steps.drain(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2).map(|step| step.1).sum();
            steps.insert(MOST_STEPS / 2, (format!("({left_out} more)"), 1));
        }
        let worded = |(step, times)| if times == 1 { step } else { format!("{step} ({times} times)") };
        steps.into_iter().rev().map(worded).chain([snapshot.names(object)[0].clone()]).collect()
    }

    pub fn report(&self, pattern: &str, symbols: &mut Symbols<'_>, output: &mut Output<'_>) {
        let snapshot = &self.analysis.snapshot;
        let is_wanted: Vec<_> =
            snapshot.plans.names.iter().map(|names| names.iter().any(|name| matches_whole(pattern, name))).collect();
        let is_wanted = |&node: &u32| snapshot.is_object(node) && is_wanted[snapshot.plan(node).name as usize];
        // The first object reached, and how many there are.
        let (mut chains, mut by_shape) = (Vec::<(u32, usize)>::new(), Map::<usize, usize>::default());
        for object in self.reached.iter().copied().filter(is_wanted) {
            let key = join(self.arrivals[object as usize].shape, snapshot.plan(object).name);
            let index = *by_shape.entry(key).or_insert(chains.len());
            chains.resize(chains.len().max(index + 1), (object, 0));
            chains[index].1 += 1;
        }
        let total = (0..snapshot.objects.len() as u32).filter(is_wanted).count();
        let lost = total - chains.iter().map(|chain| chain.1).sum::<usize>();
        let (mut text, mut rows) = (format!("why {pattern}: {}\n", counted(total, "live instance")), Vec::new());
        let mut others = total - lost;
        for &(object, count) in largest_first(&chains, |chain| chain.1).take(MOST_CHAINS) {
            let (steps, address) = (self.path_to(object, symbols), snapshot.objects[object as usize].address);
            text += &format!("  {count} by {} {address:#x}\n", steps.join(" -> "));
            let steps: Vec<_> = steps.into_iter().map(Json::from).collect();
            rows.push(object! { "count": count, "object": format!("{address:#x}"), "steps": steps });
            others -= count;
        }
        if others != 0 {
            text += &format!("  {others} by other chains\n");
        }
        if lost != 0 {
            text += &format!("  {lost} lost, with no chain from any root\n");
        }
        output.add("why", &text, object! { "class": pattern, "count": total, "lost": lost, "chains": rows });
    }
}
