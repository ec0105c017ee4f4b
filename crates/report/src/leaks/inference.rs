//! Decides which pointers own their targets, where the compiler has not said.
//!
//! An object's count says how many owners it has. Once the known ones are taken off, the pointers that
//! are left can be owners only if there are enough counts for them all. Where there are not, the other
//! objects with the same links are witnesses. What stays in doubt is no owner, so it makes no cycle.

use super::graph::{Edge, Graph, NONE};
use super::plans::{Hold, INTERIOR, PLAIN};
use super::roots::Place;
use super::snapshot::Snapshot;
use crate::{join, sort_pairs, split};

/// Who has a block of `malloc`, if it is not one object. Nothing has reached a block that has [`NONE`].
const SHARED: u32 = NONE - 1;
const STACK: u32 = NONE - 2;

/// For each block, who has it and through which link.
struct Keepers<'a> {
    snapshot: &'a Snapshot,
    of_block: Vec<(u32, u32)>,
    pending: Vec<(u32, u32)>,
}

impl Keepers<'_> {
    /// Gives `keeper` the block that `first` leads to, and those beyond it. One that two have is shared.
    fn claim(&mut self, first: Edge, keeper: u32) {
        let snapshot = self.snapshot;
        let leads_to_block = |edge: &&Edge| !snapshot.is_object(edge.target) && edge.kind != INTERIOR;
        self.pending.extend(Some(&first).filter(leads_to_block).map(|edge| (edge.target, keeper)));
        while let Some((node, keeper)) = self.pending.pop() {
            let entry = &mut self.of_block[node as usize - snapshot.objects.len()];
            *entry = match entry.0 {
                NONE => (keeper, first.kind),
                known if known == keeper || known == SHARED || keeper == STACK => continue,
                _ => (SHARED, PLAIN),
            };
            let next = snapshot.pointers.edges_of(node).iter().filter(leads_to_block);
            self.pending.extend(next.map(|edge| (edge.target, entry.0)));
        }
    }

    fn find(snapshot: &Snapshot) -> Vec<(u32, u32)> {
        let mut keepers =
            Keepers { snapshot, of_block: vec![(NONE, PLAIN); snapshot.block_count], pending: Vec::new() };
        let roots = |is_stack| snapshot.roots.iter().filter(move |root| (root.place == Place::Stack) == is_stack);
        roots(false).for_each(|root| keepers.claim(root.edge, SHARED));
        for object in 0..snapshot.objects.len() as u32 {
            snapshot.pointers.edges_of(object).iter().for_each(|&edge| keepers.claim(edge, object));
        }
        roots(true).for_each(|root| keepers.claim(root.edge, STACK));
        keepers.of_block
    }
}

/// A pointer that may own its target, as `(join(target, holder), link)`.
type Candidate = (usize, usize);

/// The pointers to each object that are not from its known owners.
struct Claims<'a> {
    snapshot: &'a Snapshot,
    /// How many owners each object has beyond the known ones.
    spare: Vec<u32>,
    /// How many pointers to each are in globals and shared memory, and how many on stacks.
    outside: Vec<[u32; 2]>,
    candidates: Vec<Candidate>,
}

fn is_known(hold: Hold) -> bool {
    matches!(hold, Hold::Strong | Hold::Property)
}

impl Claims<'_> {
    fn add_candidate(&mut self, holder: u32, Edge { target, kind }: Edge) {
        let (objects, link) = (&self.snapshot.objects, self.snapshot.link(kind));
        let (held, born) = (&objects[target as usize], objects[holder as usize].born);
        // Manual code that keeps an object older than the holder retains it.
        let was_never_retained = !held.is_part_of_block() && held.born <= born && held.detail <= born;
        let can_be_judged = self.snapshot.knows_malloc || link.hold == Hold::Element;
        if can_be_judged && (link.is_managed || !was_never_retained) {
            self.candidates.push((join(target, holder), kind as usize));
        }
    }

    fn add_outside(&mut self, edge: Edge, is_on_stack: bool) {
        if self.snapshot.is_object(edge.target) && edge.kind == PLAIN && self.snapshot.knows_malloc {
            let count = &mut self.outside[edge.target as usize][usize::from(is_on_stack)];
            *count = count.saturating_add(1);
        }
    }

    fn gather(snapshot: &Snapshot) -> Claims<'_> {
        let spare = snapshot.objects.iter().map(|object| object.owners).collect();
        let outside = vec![[0; 2]; snapshot.objects.len()];
        let mut claims = Claims { snapshot, spare, outside, candidates: Vec::new() };
        let to_objects = |node| snapshot.pointers.edges_of(node).iter().filter(|edge| snapshot.is_object(edge.target));
        for holder in 0..snapshot.objects.len() as u32 {
            for &edge in to_objects(holder) {
                let spare = &mut claims.spare[edge.target as usize];
                match snapshot.link(edge.kind).hold {
                    Hold::Strong | Hold::Property => *spare = spare.saturating_sub(1),
                    Hold::Possible | Hold::Element => claims.add_candidate(holder, edge),
                    Hold::None => {}
                }
            }
        }
        for (block, (keeper, kind)) in (snapshot.objects.len() as u32..).zip(Keepers::find(snapshot)) {
            for &edge in to_objects(block).filter(|edge| edge.kind == PLAIN) {
                match keeper {
                    NONE => {}
                    SHARED | STACK => claims.add_outside(edge, keeper == STACK),
                    holder => claims.add_candidate(holder, Edge { kind, ..edge }),
                }
            }
        }
        snapshot.roots.iter().for_each(|root| claims.add_outside(root.edge, root.place == Place::Stack));
        sort_pairs(&mut claims.candidates);
        claims
    }

    /// Each object that has candidates, with them.
    fn by_target(&self) -> impl Iterator<Item = (usize, &[Candidate])> {
        let rivals = self.candidates.chunk_by(|one, next| split(one.0).0 == split(next.0).0);
        rivals.map(|rivals| (split(rivals[0].0).0 as usize, rivals))
    }

    /// For each link, how many more objects show that it owns than show that it does not. The count of a lost
    /// object may be that of a missing release, so it vouches for nothing.
    fn votes(&self, distances: &[u32]) -> Vec<isize> {
        let mut votes = vec![0; self.snapshot.plans.links.len()];
        for (target, rivals) in self.by_target() {
            let (spare, [elsewhere, on_stacks]) = (self.spare[target] as usize, self.outside[target]);
            let pointers = by_holder(rivals).count() + elsewhere as usize + on_stacks as usize;
            let vote = match spare {
                0 => -isize::from(self.snapshot.plan(target as u32).is_counted),
                _ => isize::from(distances[target] != NONE && pointers <= spare),
            };
            rivals.iter().for_each(|&(_, link)| votes[link] += vote);
        }
        votes
    }

    /// The candidates that own, as `(join(holder, target), link)`.
    fn judge(&self, distances: &[u32]) -> Vec<(usize, usize)> {
        const RANKS: usize = 3;
        let rank_of_link = |(link, votes): (&super::plans::Link, isize)| match (votes, link.hold) {
            (1.., _) => 0,
            (0, _) => 1,
            // One class of collection may own its elements in some instances only.
            (_, Hold::Element) => 2,
            _ => RANKS,
        };
        let ranks: Vec<_> = self.snapshot.plans.links.iter().zip(self.votes(distances)).map(rank_of_link).collect();
        let rank_of = |&(pair, link): &Candidate| {
            // A C library's structure often points back to the object that wraps it.
            let is_context = split(pair).0 == split(pair).1 && self.snapshot.link(link as u32).is_opaque;
            if is_context && ranks[link] != 0 { RANKS } else { ranks[link] }
        };
        let mut owners = Vec::new();
        for (target, rivals) in self.by_target() {
            let [elsewhere, on_stacks] = self.outside[target].map(|count| count as usize);
            let mut spare = (self.spare[target] as usize).saturating_sub(elsewhere);
            // A pointer from nearer a root may well be the owner, so witnesses for its rivals do not settle it.
            let is_nearer = |it: &Candidate| distances[split(it.0).1 as usize] < distances[target];
            let is_unsettled = rivals.iter().any(|it| rank_of(it) == 1 && is_nearer(it));
            let rank_and_link = |it: &Candidate| (if is_unsettled && rank_of(it) == 1 { 0 } else { rank_of(it) }, it.1);
            for rank in 0..RANKS {
                let best = |pointers: &[Candidate]| pointers.iter().map(rank_and_link).min();
                let ranked = || by_holder(rivals).filter(|pointers| best(pointers).is_some_and(|best| best.0 == rank));
                if ranked().count() > spare {
                    break;
                }
                for pointers in ranked() {
                    let link = best(pointers).map_or(0, |best| best.1);
                    owners.push((join(split(pointers[0].0).1, target as u32), link));
                    spare = spare.saturating_sub(pointers.len());
                }
                // A pointer on a stack outranks a link that nothing vouches for.
                spare = spare.saturating_sub(if rank == 0 { on_stacks } else { 0 });
            }
        }
        sort_pairs(&mut owners);
        owners
    }
}

/// A holder may point twice to what it retained once, as an ordered set does.
fn by_holder(rivals: &[Candidate]) -> impl Iterator<Item = &[Candidate]> {
    rivals.chunk_by(|one, next| one.0 == next.0)
}

/// Who owns whom, among the objects. `distances` are those of the nodes from the roots.
pub fn owning_references(snapshot: &Snapshot, distances: &[u32]) -> Graph {
    let mut inferred = Claims::gather(snapshot).judge(distances).into_iter().peekable();
    let mut graph = Graph::default();
    for holder in 0..snapshot.objects.len() as u32 {
        let edges = snapshot.pointers.edges_of(holder).iter().filter(|edge| is_known(snapshot.link(edge.kind).hold));
        edges.for_each(|&edge| graph.add_edge(edge));
        while let Some((pair, link)) = inferred.next_if(|&(pair, _)| split(pair).0 == holder) {
            graph.add_edge(Edge { target: split(pair).1, kind: link as u32 });
        }
        graph.end_node();
    }
    graph
}
