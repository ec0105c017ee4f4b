//! The live objects, the blocks from `malloc`, and every word that points to one of them.

use super::graph::{Edge, Graph};
use super::index::Index;
use super::malloc::{self, Heaps};
use super::maps::{self, Mapping, PAGE};
use super::plans::{Hold, INTERIOR, Link, PLAIN, Plan, Plans};
use super::roots::{self, Place};
use crate::process::{Allocation, Association, Kind, Process, Surroundings, WORD};
use crate::{Map, sort_pairs};
use std::cell::RefCell;
use std::ops::Range;

/// The word that has a `__block` variable's flags, whose top four bits describe its value.
const VARIABLE_FLAGS: usize = 2;
const STRONG_VALUE: u32 = 3;
const UNOWNED_VALUES: [u32; 2] = [4, 5];
/// How far into its block of `malloc` an object can start.
const LARGEST_HEADER: usize = 32;

impl Allocation {
    pub(crate) fn is_part_of_block(&self) -> bool {
        matches!(self.kind, Kind::Block | Kind::Variable)
    }
}

/// A pointer that is in neither an object nor a block.
pub struct Root {
    /// Zero for a register.
    pub address: usize,
    pub place: Place,
    pub edge: Edge,
}

/// The nodes of its graph are the objects, and then the blocks.
pub struct Snapshot {
    pub objects: Vec<Allocation>,
    /// For each object, an index into the plans.
    plan_of: Vec<u32>,
    pub plans: Plans,
    pub block_count: usize,
    /// The kind of an edge is a link.
    pub pointers: Graph,
    pub roots: Vec<Root>,
    /// False if `malloc`'s memory is all among the roots, or was not read.
    pub knows_malloc: bool,
}

struct Scanner<'a> {
    process: &'a dyn Process,
    page_size: usize,
    objects: Index,
    blocks: Index,
    /// For each block, whether it is just an object.
    is_object: Vec<bool>,
    taken_elements: RefCell<Map<usize, ()>>,
}

impl Scanner<'_> {
    fn object_at(&self, address: usize) -> Option<u32> {
        self.objects.find(address).filter(|&found| self.objects.ranges()[found as usize].start == address)
    }

    /// `malloc` points there to mean the next chunk.
    fn is_last_word_of_block(&self, address: usize) -> bool {
        self.blocks.find(address).is_some_and(|found| self.blocks.ranges()[found as usize].end - WORD == address)
    }

    /// What `word` points into. The edge has the link `direct` for an object, and `indirect` for a block.
    fn edge_for(&self, word: usize, direct: u32, indirect: u32) -> Option<Edge> {
        // aarch64 lets a program keep a tag in an address's top byte.
        let address = if cfg!(target_arch = "aarch64") { word << 8 >> 8 } else { word };
        if address < PAGE {
            return None;
        }
        if let Some(target) = self.objects.find(address) {
            let is_exact = self.objects.ranges()[target as usize].start == address;
            return Some(Edge { target, kind: if is_exact { direct } else { INTERIOR } });
        }
        let block = self.blocks.find(address).filter(|&block| !self.is_object[block as usize])?;
        let kind = if self.is_last_word_of_block(address) { INTERIOR } else { indirect };
        Some(Edge { target: self.objects.ranges().len() as u32 + block, kind })
    }

    /// Where blocks are not known, an array of objects still shows itself. It goes to the first that points to it.
    fn add_run_of_objects(&self, start: usize, kind: u32, graph: &mut Graph) {
        if start >= PAGE && start.is_multiple_of(WORD) && start < usize::MAX / 2 {
            let element_at = |at: usize| {
                let target = self.object_at(*self.process.words(at..at + WORD).first()?)?;
                self.taken_elements.borrow_mut().insert(at, ()).is_none().then_some(target)
            };
            (start..).step_by(WORD).map_while(element_at).for_each(|target| graph.add_edge(Edge { target, kind }));
        }
    }

    /// Follows the objects' edges and the roots. A block that they do not lead to is not read.
    fn add_blocks(&self, graph: &mut Graph, roots: &[Root]) {
        let first = self.objects.ranges().len() as u32;
        let starts = (0..first).flat_map(|object| graph.edges_of(object)).chain(roots.iter().map(|root| &root.edge));
        let mut edges: Vec<_> = starts.filter(|edge| edge.target >= first).copied().collect();
        // For each block that has been read, which of the edges are its own.
        let (mut spans, mut next) = (vec![None; self.is_object.len()], 0);
        while let Some(edge) = edges.get(next) {
            next += 1;
            let Some(block) = edge.target.checked_sub(first).map(|block| block as usize) else { continue };
            spans[block].get_or_insert_with(|| {
                let start = edges.len() as u32;
                for part in maps::touched_parts(self.blocks.ranges()[block].clone(), self.page_size) {
                    edges.extend(self.process.words(part).iter().filter_map(|&word| self.edge_for(word, PLAIN, PLAIN)));
                }
                (start, edges.len() as u32)
            });
        }
        for (start, end) in spans.into_iter().map(Option::unwrap_or_default) {
            edges[start as usize..end as usize].iter().for_each(|&edge| graph.add_edge(edge));
            graph.end_node();
        }
    }

    fn find_roots(&self, surroundings: &Surroundings<'_>, mappings: &[Mapping], heaps: &[Range<usize>]) -> Vec<Root> {
        let mut roots = Vec::new();
        for (range, place) in roots::find(surroundings, mappings, heaps) {
            let is_glibcs = surroundings.malloc.as_ref().is_some_and(|malloc| range.contains(&malloc.variables));
            for (address, &word) in range.clone().step_by(WORD).zip(self.process.words(range)) {
                if let Some(edge) = self.edge_for(word, PLAIN, PLAIN)
                    && !(is_glibcs && self.is_last_word_of_block(word))
                    && self.objects.find(address).is_none()
                {
                    roots.push(Root { address, place, edge });
                }
            }
        }
        let registers = surroundings.threads.iter().flat_map(|thread| thread.registers);
        let edges = registers.filter_map(|&word| self.edge_for(word, PLAIN, PLAIN));
        roots.extend(edges.map(|edge| Root { address: 0, place: Place::Stack, edge }));
        roots
    }
}

impl Snapshot {
    /// Only the objects, with their names.
    pub fn census(process: &dyn Process) -> Self {
        let (mut objects, mut plan_of, mut plans) = (Vec::new(), Vec::new(), Plans::new());
        process.for_each_allocation(&mut |object| {
            let header = process.words(object.address..object.address + (object.size as usize).min(4 * WORD));
            plan_of.push(plans.of(process, &object, header));
            objects.push(object);
        });
        let (pointers, roots) = (Graph::default(), Vec::new());
        Self { objects, plan_of, plans, block_count: 0, pointers, roots, knows_malloc: false }
    }

    pub fn take(process: &dyn Process, surroundings: &Surroundings<'_>) -> Self {
        let (mut snapshot, page_size) = (Self::census(process), surroundings.page_size);
        let mappings = maps::parse(surroundings.maps.unwrap_or_default());
        let heaps = surroundings.malloc.as_ref().map(|malloc| malloc::find(process, malloc, &mappings, page_size));
        let Heaps { blocks, extents, has_main_arena } = heaps.unwrap_or_default();
        (snapshot.block_count, snapshot.knows_malloc) = (blocks.len(), has_main_arena);
        let scanner = snapshot.index(process, blocks, page_size);
        let associations = process.associations();
        snapshot.pointers = snapshot.scan_objects(&scanner, &associations);
        snapshot.roots = scanner.find_roots(surroundings, &mappings, &extents);
        // Their owners are classes, constants, or objects that the runtime does not see.
        for Association { owner, value, .. } in associations.iter().filter(|it| scanner.object_at(it.owner).is_none()) {
            let root = |edge| Root { address: *owner, place: Place::Association, edge };
            snapshot.roots.extend(scanner.edge_for(*value, PLAIN, PLAIN).map(root));
        }
        scanner.add_blocks(&mut snapshot.pointers, &snapshot.roots);
        snapshot
    }

    fn index<'a>(&self, process: &'a dyn Process, blocks: Vec<Range<usize>>, page_size: usize) -> Scanner<'a> {
        let is_object = vec![false; blocks.len()];
        let (objects, taken_elements) = <_>::default();
        let mut scanner = Scanner { process, page_size, objects, blocks: Index::default(), is_object, taken_elements };
        blocks.into_iter().for_each(|block| scanner.blocks.add(block));
        for (number, object) in self.objects.iter().enumerate() {
            let mut end = object.address + object.size as usize;
            if let Some(found) = scanner.blocks.find(object.address) {
                let block = &scanner.blocks.ranges()[found as usize];
                let is_last = self.objects.get(number + 1).is_none_or(|next| next.address >= block.end);
                if is_last && object.address - block.start <= LARGEST_HEADER {
                    scanner.is_object[found as usize] = true;
                    if object.kind == Kind::FoundationInstance || object.size == Allocation::LARGEST_SIZE {
                        end = block.end;
                    }
                }
            }
            scanner.objects.add(object.address..end);
        }
        scanner
    }

    fn scan_objects(&self, scanner: &Scanner<'_>, associations: &[Association]) -> Graph {
        let mut by_owner: Vec<_> = associations.iter().enumerate().map(|(index, it)| (it.owner, index)).collect();
        sort_pairs(&mut by_owner);
        let mut graph = Graph::default();
        for (number, range) in (0..).zip(scanner.objects.ranges()) {
            self.scan_object(number, scanner, &mut graph);
            let own = by_owner[by_owner.partition_point(|pair| pair.0 < range.start)..].iter();
            for association in own.take_while(|pair| pair.0 == range.start).map(|pair| &associations[pair.1]) {
                let link = if association.is_retained { self.plan(number).association } else { INTERIOR };
                scanner.edge_for(association.value, link, INTERIOR).into_iter().for_each(|edge| graph.add_edge(edge));
            }
            graph.end_node();
        }
        graph
    }

    fn scan_object(&self, number: u32, scanner: &Scanner<'_>, graph: &mut Graph) {
        let (object, plan) = (&self.objects[number as usize], self.plan(number));
        let words = scanner.process.words(scanner.objects.ranges()[number as usize].clone());
        let captures = if object.kind == Kind::Block { scanner.process.code().list(object.detail) } else { &[] };
        let value =
            words.get(VARIABLE_FLAGS).filter(|_| object.kind == Kind::Variable).map_or(0, |&it| it as u32 >> 28);
        for (index, &word) in words.iter().enumerate().filter(|&(_, &word)| word != 0) {
            let mut field = *plan.fields.get(index).unwrap_or(&plan.rest);
            if captures.contains(&(index * WORD)) || value == STRONG_VALUE && index + 1 == words.len() {
                field.direct = plan.owned;
            }
            // What a dying object points to may have been released already.
            if object.owners == 0 || UNOWNED_VALUES.contains(&value) {
                (field.direct, field.indirect) = (INTERIOR, INTERIOR);
            }
            match scanner.edge_for(word, field.direct, field.indirect) {
                Some(edge) => graph.add_edge(edge),
                None if !self.knows_malloc && self.link(field.indirect).hold == Hold::Element => {
                    scanner.add_run_of_objects(word, field.indirect, graph);
                }
                None => {}
            }
        }
    }

    pub fn plan(&self, object: u32) -> &Plan {
        &self.plans.plans[self.plan_of[object as usize] as usize]
    }

    pub fn link(&self, kind: u32) -> &Link {
        &self.plans.links[kind as usize]
    }

    /// Of the object's class, and then of its superclasses.
    pub fn names(&self, object: u32) -> &[String] {
        &self.plans.names[self.plan(object).name as usize]
    }

    pub fn is_object(&self, node: u32) -> bool {
        (node as usize) < self.objects.len()
    }

    pub fn node_count(&self) -> usize {
        self.objects.len() + self.block_count
    }
}
