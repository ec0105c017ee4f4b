//! Every object, heap block and `__block` variable that has been allocated and not freed.

use super::sites::{self, List};
use crate::model::events::Contents;
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, new_map};

#[derive(Clone, Copy)]
pub enum Kind {
    Instance,
    /// Allocated and counted by Debian's Foundation.
    FoundationInstance,
    /// With the offsets of the captures that it owns.
    Block(List),
    Variable,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub kind: Kind,
    pub size: u32,
    pub site: List,
    /// Lower for an older one.
    pub serial: u32,
}

pub struct Live {
    /// By address. None of this memory is freed while the lock is held.
    pub allocations: Map<usize, Allocation>,
    /// How many there have ever been.
    pub total: usize,
}

pub static LIVE: Mutex<Live> = Mutex::new(Rank::Leaf, Live { allocations: new_map(), total: 0 });

pub fn add(address: usize, size: usize, contents: Contents) {
    let kind = match contents {
        Contents::Instance(_) => Kind::Instance,
        Contents::Block => Kind::Block(List::default()),
        Contents::Variable => Kind::Variable,
    };
    add_as(kind, address, size);
}

pub fn add_as(kind: Kind, address: usize, size: usize) {
    let (site, size) = (sites::current(), size.try_into().unwrap_or(u32::MAX));
    let live = &mut *LIVE.lock();
    live.allocations.insert(address, Allocation { kind, size, site, serial: live.total as u32 });
    live.total += 1;
}

pub fn remove(address: usize) -> Option<Allocation> {
    LIVE.lock().allocations.remove(&address)
}
