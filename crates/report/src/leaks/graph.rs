//! Finds the cycles of a directed graph, with no recursion and in time linear in its size.

use std::collections::VecDeque;
use std::ops::Range;

/// How many cycles are sought among nodes that all reach each other.
pub const MOST_PER_GROUP: usize = 32;
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Edge {
    pub target: u32,
    /// Edges of one kind stand for the same line of the program.
    pub kind: u32,
}

/// Nodes are numbered from zero.
#[derive(Default)]
pub struct Graph {
    /// For each node, where its edges end.
    ends: Vec<u32>,
    edges: Vec<Edge>,
}

pub struct Cycle<'a> {
    /// Each node, and the kind of the edge that leaves it.
    pub steps: &'a mut [(u32, u32)],
    /// How many nodes reach the cycle and are reached by it.
    pub group_size: usize,
    /// The search of this group stops here, though it has edges of further kinds.
    pub is_cut_short: bool,
}

impl Graph {
    /// Adds an edge from the node that [`Self::end_node`] will end.
    pub fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    pub fn end_node(&mut self) {
        self.ends.push(self.edges.len() as u32);
    }

    fn span(&self, node: u32) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.ends[before as usize] as usize)..self.ends[node as usize] as usize
    }

    pub fn edges_of(&self, node: u32) -> &[Edge] {
        &self.edges[self.span(node)]
    }

    /// For each node, whether it has more `owners` than edges to it.
    pub fn has_other_owner(&self, mut owners: Vec<u32>) -> Vec<bool> {
        for edge in &self.edges {
            owners[edge.target as usize] = owners[edge.target as usize].saturating_sub(1);
        }
        owners.into_iter().map(|others| others != 0).collect()
    }

    /// For each node, the fewest edges that lead to it from a marked one, or else [`NONE`].
    pub fn distances(&self, is_marked: &[bool]) -> Vec<u32> {
        let mut distances: Vec<_> = is_marked.iter().map(|&is_marked| if is_marked { 0 } else { NONE }).collect();
        let mut pending: VecDeque<_> = (0..is_marked.len() as u32).filter(|&node| is_marked[node as usize]).collect();
        while let Some(node) = pending.pop_front() {
            for edge in self.edges_of(node) {
                if distances[edge.target as usize] == NONE {
                    distances[edge.target as usize] = distances[node as usize] + 1;
                    pending.push_back(edge.target);
                }
            }
        }
        distances
    }

    /// Tarjan's algorithm: visits each largest group of nodes that all reach each other.
    fn for_each_group(&self, visit: &mut dyn FnMut(&[u32])) {
        const UNSEEN: u32 = 0;
        // A node's place on `open`, from 1, lowered to the earliest place that it reaches.
        let mut lowest = vec![UNSEEN; self.ends.len()];
        let mut open = Vec::new();
        // Each node being explored, its place, and how many of its edges have been followed.
        let mut path: Vec<(u32, u32, u32)> = Vec::new();
        for root in 0..self.ends.len() as u32 {
            let mut next = Some(root).filter(|&root| lowest[root as usize] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    open.push(node);
                    lowest[node as usize] = open.len() as u32;
                    path.push((node, open.len() as u32, 0));
                }
                let Some((node, place, followed)) = path.last_mut() else { break };
                match self.edges_of(*node).get(*followed as usize) {
                    Some(edge) if lowest[edge.target as usize] == UNSEEN => next = Some(edge.target),
                    Some(edge) => {
                        lowest[*node as usize] = lowest[*node as usize].min(lowest[edge.target as usize]);
                        *followed += 1;
                    }
                    None => {
                        if lowest[*node as usize] == *place {
                            let start = *place as usize - 1;
                            visit(&open[start..]);
                            open.drain(start..).for_each(|member| lowest[member as usize] = NONE);
                        }
                        path.pop();
                    }
                }
            }
        }
    }

    /// Within each group, visits a shortest cycle through an edge of each kind. The number of all
    /// cycles can be exponential, and a mend removes a whole kind of edge.
    pub fn for_each_cycle(&self, visit: &mut dyn FnMut(Cycle<'_>)) {
        let mut search = Search {
            graph: self,
            is_member: vec![false; self.ends.len()],
            came_by: vec![(NONE, NONE); self.ends.len()],
        };
        self.for_each_group(&mut |group| {
            group.iter().for_each(|&node| search.is_member[node as usize] = true);
            let (mut covered, mut cycles) = (Vec::new(), Vec::new());
            let mut is_cut_short = false;
            for (node, edge) in group.iter().flat_map(|&node| self.edges_of(node).iter().map(move |&edge| (node, edge)))
            {
                if search.is_member[edge.target as usize] && covered.binary_search(&edge.kind).is_err() {
                    is_cut_short = cycles.len() == MOST_PER_GROUP;
                    if is_cut_short {
                        break;
                    }
                    let steps = search.shortest_cycle(node, edge);
                    for &(_, kind) in &steps {
                        _ = covered.binary_search(&kind).map_err(|place| covered.insert(place, kind));
                    }
                    cycles.push(steps);
                }
            }
            for mut steps in cycles {
                visit(Cycle { steps: &mut steps, group_size: group.len(), is_cut_short });
            }
            group.iter().for_each(|&node| search.is_member[node as usize] = false);
        });
    }
}

struct Search<'a> {
    graph: &'a Graph,
    /// Of the group being searched.
    is_member: Vec<bool>,
    /// For each node that a search has reached, the step before it.
    came_by: Vec<(u32, u32)>,
}

impl Search<'_> {
    /// `first` leaves `start`, and both its ends are in the group.
    fn shortest_cycle(&mut self, start: u32, first: Edge) -> Vec<(u32, u32)> {
        self.came_by[first.target as usize] = (start, first.kind);
        let (mut reached, mut explored) = (vec![first.target], 0);
        while self.came_by[start as usize].0 == NONE {
            let node = reached[explored];
            explored += 1;
            for edge in self.graph.edges_of(node) {
                if self.is_member[edge.target as usize] && self.came_by[edge.target as usize].0 == NONE {
                    self.came_by[edge.target as usize] = (node, edge.kind);
                    reached.push(edge.target);
                }
            }
        }
        let before = |&(node, _): &(u32, u32)| (node != start).then(|| self.came_by[node as usize]);
        let mut steps: Vec<_> = std::iter::successors(Some(self.came_by[start as usize]), before).collect();
        steps.reverse();
        reached.into_iter().for_each(|node| self.came_by[node as usize].0 = NONE);
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    const NODES: u32 = 7;

    /// Each edge is a kind of its own: its index.
    fn graph_of(nodes: u32, edges: &[(u32, u32)]) -> Graph {
        let mut graph = Graph::default();
        for node in 0..nodes {
            for (kind, &(_, target)) in (0..).zip(edges).filter(|(_, edge)| edge.0 == node) {
                graph.add_edge(Edge { target, kind });
            }
            graph.end_node();
        }
        graph
    }

    fn reaches(edges: &[(u32, u32)], from: u32, to: u32) -> bool {
        let mut reached = BTreeSet::from([from]);
        for _ in 0..NODES {
            reached
                .extend(edges.iter().filter(|edge| reached.contains(&edge.0)).map(|edge| edge.1).collect::<Vec<_>>());
        }
        reached.contains(&to)
    }

    proptest! {
        #[test]
        fn reports_exactly_the_edges_on_cycles(edges in prop::collection::vec((0..NODES, 0..NODES), 0..14)) {
            let mut reported = BTreeSet::new();
            graph_of(NODES, &edges).for_each_cycle(&mut |cycle| {
                for (index, &(node, kind)) in cycle.steps.iter().enumerate() {
                    assert_eq!(edges[kind as usize], (node, cycle.steps[(index + 1) % cycle.steps.len()].0));
                    reported.insert(kind as usize);
                }
            });
            let on_cycles = (0..edges.len()).filter(|&index| reaches(&edges, edges[index].1, edges[index].0));
            prop_assert_eq!(reported, on_cycles.collect());
        }
    }

    #[test]
    fn says_when_a_group_has_too_many_kinds() {
        let mut found = Vec::new();
        graph_of(1, &[(0, 0); MOST_PER_GROUP + 1]).for_each_cycle(&mut |cycle| found.push(cycle.is_cut_short));
        assert_eq!(found, [true; MOST_PER_GROUP]);
    }

    #[test]
    fn an_unexplained_owner_keeps_all_that_it_reaches() {
        let graph = graph_of(5, &[(0, 1), (1, 2), (2, 1), (3, 4), (4, 3)]);
        assert_eq!(graph.distances(&graph.has_other_owner(vec![1, 2, 1, 1, 1])), [0, 1, 2, NONE, NONE]);
    }
}
