//! Single instructions and facts of aarch64.

use std::arch::asm;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An unnamed bit-field raises its record's alignment.
pub const UNNAMED_BIT_FIELDS_ALIGN: bool = true;
/// A function may save its return address anywhere in its frame.
pub const PUSHES_RETURN_ADDRESS: bool = false;
/// Above these bits, a saved return address may be signed.
pub const RETURN_ADDRESS_MASK: usize = (1 << 48) - 1;

/// The CPU ignores the top byte of an address, and programs keep tags there.
#[inline(always)]
pub fn without_tag(address: usize) -> usize {
    address << 8 >> 8
}

/// The address of this thread's `objc_thread_state`, by the initial-exec sequence of the ELF TLS ABI.
#[inline(always)]
pub fn thread_state() -> usize {
    let address;
    // SAFETY: it reads only the thread pointer and the symbol's offset.
    unsafe {
        asm!(
            "mrs {address}, tpidr_el0",
            "adrp {offset}, :gottprel:objc_thread_state",
            "ldr {offset}, [{offset}, :gottprel_lo12:objc_thread_state]",
            "add {address}, {address}, {offset}",
            address = out(reg) address,
            offset = out(reg) _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    address
}

/// How far `objc_thread_state` is from the thread pointer, which is the same in every thread.
pub fn thread_state_offset() -> isize {
    let pointer: usize;
    // SAFETY: it reads only the thread pointer.
    unsafe { asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
    thread_state().wrapping_sub(pointer) as isize
}

/// The program counter and the stack pointer of the function that this is inlined into.
#[inline(always)]
pub fn position() -> (usize, usize) {
    let (code, stack);
    // SAFETY: it only reads two registers. Without `nostack`, the function has made its frame by now.
    unsafe { asm!("adr {}, .", "mov {}, sp", out(reg) code, out(reg) stack) };
    (code, stack)
}

/// # Safety
/// The process has one thread.
#[inline(always)]
pub unsafe fn add_alone(word: &AtomicUsize, amount: usize) -> usize {
    word.fetch_add(amount, Relaxed)
}

/// # Safety
/// The process has one thread.
#[inline(always)]
pub unsafe fn exchange_alone(word: &AtomicUsize, old: usize, new: usize) -> usize {
    word.compare_exchange(old, new, Relaxed, Relaxed).unwrap_or_else(|found| found)
}

/// Only an atomic instruction is safe against a signal handler here.
pub const IS_QUICKER_ALONE: bool = false;

/// valgrind's answer. On a real CPU the rotations cancel out and the answer stays 0.
#[inline(always)]
pub fn valgrind_request(code: usize) -> usize {
    let (request, mut answer) = ([code, 0, 0, 0, 0, 0], 0_usize);
    // SAFETY: the sequence leaves every register but the answer as it was.
    unsafe {
        asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61", "orr x10, x10, x10",
            in("x4") request.as_ptr(), inout("x3") answer, options(nostack),
        );
    }
    answer
}

/// What a thread's own variables are found from.
pub fn thread_pointer() -> usize {
    thread_state().wrapping_sub(thread_state_offset() as usize)
}

/// The registers that a call keeps, as DWARF numbers them.
pub const KEPT_REGISTERS: [i32; 11] = [19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];
/// Its place among the general registers that `ptrace` gives.
pub const STACK_POINTER_REGISTER: usize = 31;
/// The set of registers in which `ptrace` gives it, `NT_ARM_TLS`, and its place there.
pub const THREAD_POINTER_REGISTER: (i32, usize) = (0x401, 0);

/// A system call that a stop makes fail cannot be made again, since its result has replaced its first argument.
pub fn resume_interrupted_call(_registers: &mut [usize]) -> Option<&mut [usize]> {
    None
}

/// # Safety
/// `top` is the aligned end of a stack that nothing else uses.
pub unsafe fn call_on_stack(top: *mut u8, run: extern "C" fn(&mut &mut dyn FnMut()), argument: &mut &mut dyn FnMut()) {
    // SAFETY: the caller's promise. `run` cannot unwind, and keeps x20.
    unsafe {
        asm!(
            "mov x20, sp", "mov sp, {top}", "blr {run}", "mov sp, x20",
            top = in(reg) top, run = in(reg) run, in("x0") argument, out("x20") _, clobber_abi("C"),
        );
    }
}
