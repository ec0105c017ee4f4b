//! The live objects and their owning references at one moment.
//!
//! Other threads may be running, and an object may be half made. So no user code runs here, and a
//! word read from an object counts only if it is a live allocation or a known class.

use super::collections::Reader;
use super::graph::{Edge, Graph};
use super::plans::{Link, Plans};
use crate::diagnostics::foundation;
use crate::diagnostics::live::{Allocation, Kind, LIVE, Live};
use crate::diagnostics::peek::{WORD, owners_at, word_at};
use crate::diagnostics::sites::List;
use crate::memory::association;
use crate::model::Runtime;
use crate::model::block::Literal;
use memoffset::offset_of;

/// Where a `__block` variable has its flags, whose top four bits describe its value.
const VARIABLE_FLAGS: usize = 16;
const HOLDS_STRONG_REFERENCE: u32 = 3;

pub struct Node {
    pub address: usize,
    /// An index into [`Snapshot::names`].
    pub name: u32,
    pub size: u32,
    pub site: List,
    /// Its count, or the largest number if it keeps its own.
    pub owners: u32,
}

pub struct Snapshot {
    /// Oldest first.
    pub nodes: Vec<Node>,
    pub names: Vec<String>,
    /// Indexed by the kind of an edge.
    pub links: Vec<Link>,
    pub graph: Graph,
}

/// Makes each serial the index of its node, which keeps their order, and gives the addresses.
fn renumber(live: &mut Live) -> impl ExactSizeIterator<Item = usize> + use<> {
    let mut by_age: Vec<_> = live.allocations.iter().map(|(&address, it)| (it.serial as usize, address)).collect();
    by_age.sort_unstable();
    for (index, (_, address)) in (0..).zip(&by_age) {
        live.allocations.get_mut(address).expect("it was just listed").serial = index;
    }
    by_age.into_iter().map(|(_, address)| address)
}

impl Snapshot {
    #[cold]
    pub fn take() -> Self {
        let (mut associations, lists) = (association::retained_pairs(), List::all());
        associations.sort_unstable();
        let mut runtime = Runtime::lock();
        let (mut plans, mut reader, mut graph) = (Plans::new(&mut runtime), Reader::default(), Graph::default());
        let mut live = LIVE.lock();
        let addresses = renumber(&mut live);
        let describe = |address: usize| {
            let Allocation { kind, size, site, .. } = live.allocations[&address];
            let word = |offset: usize| {
                if offset < size as usize && offset.is_multiple_of(WORD) {
                    // SAFETY: the allocation has this size, and is alive while the table is locked.
                    unsafe { word_at(address + offset) }
                } else {
                    0
                }
            };
            let plan = match kind {
                Kind::Instance | Kind::FoundationInstance => plans.of_instance(&runtime, word(0)),
                Kind::Block(_) => plans.of_block(word(offset_of!(Literal, invoke))),
                Kind::Variable => plans.of_variable(),
            };
            let mut add_edge = |target: usize, kind: u32| {
                if let Some(target) = live.allocations.get(&target) {
                    graph.add_edge(Edge { target: target.serial, kind });
                }
            };
            let owners = match kind {
                // SAFETY: it is alive while the table is locked.
                Kind::FoundationInstance => unsafe { foundation::owners_at(address) },
                _ => owners_at(address),
            };
            // What a dying object points to may have been released already.
            if owners != 0 {
                plan.words.iter().for_each(|&(offset, link)| add_edge(word(offset), link));
                if let Kind::Block(owned) = kind {
                    owned.words_in(&lists).iter().for_each(|&offset| add_edge(word(offset), plan.contents));
                }
                if matches!(kind, Kind::Variable) && word(VARIABLE_FLAGS) as u32 >> 28 == HOLDS_STRONG_REFERENCE {
                    add_edge(word(size as usize - WORD), plan.contents);
                }
                if let Some(collection) = plan.collection {
                    reader.for_each_element(collection, address, &mut |element| add_edge(element, plan.contents));
                }
                let own = associations[associations.partition_point(|pair| pair.0 < address)..].iter();
                own.take_while(|pair| pair.0 == address).for_each(|&(_, value)| add_edge(value, plan.associations));
            }
            graph.end_node();
            let owners = u32::try_from(owners).ok().filter(|_| plan.is_counted).unwrap_or(u32::MAX);
            Node { address, name: plan.name, size, site, owners }
        };
        let nodes = addresses.map(describe).collect();
        Self { nodes, names: plans.names, links: plans.links, graph }
    }
}
