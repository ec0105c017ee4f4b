//! Method implementations that call a block.
//!
//! Each is a trampoline in a [`bank`], which puts the block before the receiver and drops the selector.

pub mod bank;

use super::dealloc_watcher::is_watcher;
use crate::arch::trampolines as cpu;
use crate::model::Imp;
use crate::model::block::Block;
use crate::sys::lock::{Mutex, Rank};
use crate::sys::warning;
use bank::{Bank, Cell};
use std::collections::BTreeMap;
use std::{io, ptr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// The arguments follow a hidden pointer to the result.
    Shifted,
}

pub struct Trampolines {
    /// By their start.
    banks: BTreeMap<usize, Bank>,
    /// Unused trampolines of each form.
    free: [Vec<usize>; 2],
}

pub static TRAMPOLINES: Mutex<Trampolines> =
    Mutex::new(Rank::Leaf, Trampolines { banks: BTreeMap::new(), free: [Vec::new(), Vec::new()] });

impl Trampolines {
    fn find(&self, address: usize) -> Option<(Cell, Form)> {
        let (_, bank) = self.banks.range(..=address).next_back()?;
        Some((bank.cell(address)?, bank.form))
    }

    /// Returns the trampoline's address.
    fn occupy(&mut self, form: Form, block: Block) -> io::Result<usize> {
        let free = &mut self.free[form as usize];
        if free.is_empty() {
            let built_in = Bank::built_in(form);
            let bank = if self.banks.contains_key(&built_in.start) { Bank::map(form)? } else { built_in };
            self.banks.insert(bank.start, bank);
            free.extend(bank.trampolines().rev());
        }
        let address = free.pop().expect("a bank is not empty");
        self.find(address).expect("it came from a bank").0.set_block(Some(block));
        Ok(address)
    }
}

/// Copies the block. None if there is no memory, or no room for more code. Runs user code.
pub fn make(block: Block) -> Option<Imp> {
    let block = super::copy(block)?;
    let form = if cpu::SHIFTS_FOR_RESULT && block.returns_in_memory() { Form::Shifted } else { Form::Plain };
    let occupied = TRAMPOLINES.lock().occupy(form, block);
    match occupied {
        Ok(address) => Imp::new(ptr::with_exposed_provenance(address)),
        Err(error) => {
            warning!(
                "imp_implementationWithBlock returns NULL: every trampoline is in use, and the system refuses \
                 executable memory for more: {error}"
            );
            super::release(block);
            None
        }
    }
}

pub fn block_of(imp: Imp) -> Option<Block> {
    let trampolines = TRAMPOLINES.lock();
    trampolines.find(imp.as_ptr().addr())?.0.block().filter(|&block| !is_watcher(block))
}

/// Returns false if `imp` is not a trampoline in use. Runs user code.
pub fn remove(imp: Imp) -> bool {
    let address = imp.as_ptr().addr();
    let mut trampolines = TRAMPOLINES.lock();
    let Some((cell, form)) = trampolines.find(address) else { return false };
    let Some(block) = cell.block().filter(|&block| !is_watcher(block)) else { return false };
    cell.set_block(None);
    trampolines.free[form as usize].push(address);
    drop(trampolines);
    super::release(block);
    true
}
