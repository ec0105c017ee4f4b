//! What libBlocksRuntime has for inspecting blocks. `clang-fixtures/blocks/as-blocks-runtime.sh`
//! pins the names against Debian's library.

use crate::blocks::{self, captures::SharedHeader};
use crate::model::block::Block;
use std::ffi::{c_char, c_ulong};
use std::fmt::Arguments;
use std::io::Write;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

/// The class of `__block __weak` variables under garbage collection. Only its address is used.
#[unsafe(no_mangle)]
static _NSConcreteWeakBlockVariable: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; 32];

#[unsafe(no_mangle)]
pub extern "C" fn Block_size(block: Option<Block>) -> c_ulong {
    block.map_or(0, Block::size) as c_ulong
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_use_stret(block: Option<Block>) -> bool {
    block.is_some_and(Block::returns_in_memory)
}

/// The text, cut short if need be, in the one buffer that both dumps share.
fn publish(text: Arguments<'_>) -> *const c_char {
    const SIZE: usize = 512;
    // ORDERING: a program must not use the dumps on two threads at once.
    static BUFFER: [AtomicU8; SIZE] = [const { AtomicU8::new(0) }; SIZE];
    let mut bytes = [0; SIZE];
    let _ = (&mut bytes[..SIZE - 1]).write_fmt(text);
    BUFFER.iter().zip(bytes).for_each(|(cell, byte)| cell.store(byte, Relaxed));
    BUFFER.as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_dump(block: Option<Block>) -> *const c_char {
    let Some(block) = block else { return c"no block\n".as_ptr() };
    let (address, size, code) = (block.as_object().as_ptr(), block.size(), block.code().as_ptr());
    let describe =
        |place: Arguments<'_>| publish(format_args!("block {address:p}: {place}, {size} bytes, code at {code:p}\n"));
    match blocks::counter(block) {
        Some(counter) => describe(format_args!("on the heap with count {}", counter.state().owners())),
        None if block.is_on_heap() => describe(format_args!("on the heap")),
        None if block.is_global() => describe(format_args!("global")),
        None => describe(format_args!("on the stack")),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_byref_dump(variable: Option<&SharedHeader>) -> *const c_char {
    let Some(variable) = variable else { return c"no __block variable\n".as_ptr() };
    let (size, live_copy) = variable.size_and_live_copy();
    publish(format_args!("__block variable {variable:p}: {size} bytes, live copy at {live_copy:p}\n"))
}
