//! Method implementations that call a block.
//!
//! A region is a run of identical 16-byte trampolines followed by as many cells, each holding its
//! trampoline's block. The code is written once and then made executable, so no memory is ever
//! both. Regions are reused but never unmapped.

use crate::dispatch::cpu;
use crate::model::Imp;
use crate::model::block::{Block, Literal};
use crate::model::encoding::ReturnKind;
use crate::sys::lock::{Mutex, Rank};
use std::collections::BTreeMap;
use std::mem::offset_of;
use std::ptr;

type Code = [u8; 16];

/// The size of each half of a region, unless a page is larger.
const SMALLEST_HALF: usize = 64 * 1024;

pub struct Trampolines {
    /// The start of each region, and whether its code moves the arguments.
    regions: BTreeMap<usize, bool>,
    /// Unused trampolines of each form.
    free: [Vec<usize>; 2],
}

pub static TRAMPOLINES: Mutex<Trampolines> =
    Mutex::new(Rank::Leaf, Trampolines { regions: BTreeMap::new(), free: [Vec::new(), Vec::new()] });

fn half_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    SMALLEST_HALF.max(unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize)
}

/// Returns where the code starts.
fn map_region(moves_arguments: bool) -> Option<usize> {
    let half = half_size();
    let trampoline = cpu::block_trampoline(half as u32, moves_arguments, offset_of!(Literal, invoke) as u8);
    // SAFETY: a new mapping, written within its first half, and unmapped whole on failure.
    unsafe {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let start = libc::mmap(ptr::null_mut(), half * 2, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if start == libc::MAP_FAILED {
            return None;
        }
        let code = std::slice::from_raw_parts_mut(start.cast::<Code>(), half / size_of::<Code>());
        code.fill(trampoline);
        cpu::publish_code(code);
        if libc::mprotect(start, half, libc::PROT_READ | libc::PROT_EXEC) != 0 {
            libc::munmap(start, half * 2);
            return None;
        }
        Some(start.expose_provenance())
    }
}

impl Trampolines {
    /// The cell of the trampoline at `address`, and its form.
    fn cell(&mut self, address: usize) -> Option<(&mut Option<Block>, bool)> {
        let (&start, &moves_arguments) = self.regions.range(..=address).next_back()?;
        let is_trampoline = address - start < half_size() && address.is_multiple_of(size_of::<Code>());
        // SAFETY: each trampoline's cell is one half further on, and cells change only under the lock.
        is_trampoline
            .then(|| (unsafe { &mut *ptr::with_exposed_provenance_mut(address + half_size()) }, moves_arguments))
    }

    fn take_free(&mut self, moves_arguments: bool) -> Option<usize> {
        let free = &mut self.free[usize::from(moves_arguments)];
        if free.is_empty() {
            let start = map_region(moves_arguments)?;
            self.regions.insert(start, moves_arguments);
            free.extend((start..start + half_size()).step_by(size_of::<Code>()).rev());
        }
        free.pop()
    }
}

/// Copies the block. None if there is no memory, or the system forbids new code. Runs user code.
pub fn make(block: Block) -> Option<Imp> {
    let block = super::copy(block)?;
    let moves_arguments = block.returns_in_memory() && cpu::moves_arguments(ReturnKind::Memory { size: 0 });
    let mut trampolines = TRAMPOLINES.lock();
    let Some(address) = trampolines.take_free(moves_arguments) else {
        drop(trampolines);
        super::release(block);
        return None;
    };
    *trampolines.cell(address)?.0 = Some(block);
    Imp::new(ptr::with_exposed_provenance(address))
}

pub fn block_of(imp: Imp) -> Option<Block> {
    *TRAMPOLINES.lock().cell(imp.as_ptr().addr())?.0
}

/// Returns false if `imp` is not a trampoline in use. Runs user code.
pub fn remove(imp: Imp) -> bool {
    let address = imp.as_ptr().addr();
    let mut trampolines = TRAMPOLINES.lock();
    let Some((Some(block), moves_arguments)) = trampolines.cell(address).map(|(cell, form)| (cell.take(), form)) else {
        return false;
    };
    trampolines.free[usize::from(moves_arguments)].push(address);
    drop(trampolines);
    super::release(block);
    true
}
