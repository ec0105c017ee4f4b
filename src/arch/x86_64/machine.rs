//! Single instructions and facts of x86_64.

use std::arch::asm;
use std::sync::atomic::AtomicUsize;

/// An unnamed bit-field does not raise its record's alignment.
pub const UNNAMED_BIT_FIELDS_ALIGN: bool = false;
/// A call pushes the return address, so that is the last word of the callee's frame.
pub const PUSHES_RETURN_ADDRESS: bool = true;
/// The bits of a saved return address that are the address.
pub const RETURN_ADDRESS_MASK: usize = usize::MAX;

#[inline(always)]
pub fn without_tag(address: usize) -> usize {
    address
}

/// The address of this thread's `objc_thread_state`, by the initial-exec sequence of the ELF TLS ABI.
#[inline(always)]
pub fn thread_state() -> usize {
    let address;
    // SAFETY: it reads only the thread pointer and the symbol's offset.
    unsafe {
        asm!(
            "mov {address}, qword ptr fs:[0]",
            "add {address}, qword ptr [rip + objc_thread_state@GOTTPOFF]",
            address = out(reg) address,
            options(pure, nomem, nostack),
        );
    }
    address
}

/// How far `objc_thread_state` is from the thread pointer, which is the same in every thread.
pub fn thread_state_offset() -> isize {
    let offset;
    // SAFETY: it reads only the symbol's offset.
    unsafe {
        asm!("mov {}, qword ptr [rip + objc_thread_state@GOTTPOFF]", out(reg) offset, options(pure, nomem, nostack))
    };
    offset
}

/// The program counter and the stack pointer of the function that this is inlined into.
#[inline(always)]
pub fn position() -> (usize, usize) {
    let (code, stack);
    // SAFETY: it only reads two registers. Without `nostack`, the function has made its frame by now.
    unsafe { asm!("lea {}, [rip]", "mov {}, rsp", out(reg) code, out(reg) stack) };
    (code, stack)
}

/// Adds in one instruction without the `lock` prefix, which is atomic for signal handlers only.
/// Returns the old value.
///
/// # Safety
/// The process has one thread.
#[inline(always)]
pub unsafe fn add_alone(word: &AtomicUsize, amount: usize) -> usize {
    let old;
    // SAFETY: it changes only the word, which no other thread exists to touch.
    unsafe { asm!("xadd [{}], {}", in(reg) word.as_ptr(), inout(reg) amount => old, options(nostack)) };
    old
}

/// Like [`add_alone`], for a compare-and-swap. Returns what the word held.
///
/// # Safety
/// The process has one thread.
#[inline(always)]
pub unsafe fn exchange_alone(word: &AtomicUsize, old: usize, new: usize) -> usize {
    let found;
    // SAFETY: as in `add_alone`.
    unsafe {
        asm!("cmpxchg [{}], {}", in(reg) word.as_ptr(), in(reg) new, inout("rax") old => found, options(nostack))
    };
    found
}

/// Whether the two functions above are quicker than atomic instructions.
pub const IS_QUICKER_ALONE: bool = true;

/// valgrind's answer. On a real CPU the rotations cancel out and the answer stays 0.
#[inline(always)]
pub fn valgrind_request(code: usize) -> usize {
    let (request, mut answer) = ([code, 0, 0, 0, 0, 0], 0_usize);
    // SAFETY: the sequence leaves every register but the answer as it was.
    unsafe {
        asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer
}

/// What a thread's own variables are found from.
pub fn thread_pointer() -> usize {
    thread_state().wrapping_sub(thread_state_offset() as usize)
}

/// The registers that a call keeps, as DWARF numbers them.
pub const KEPT_REGISTERS: [i32; 6] = [3, 6, 12, 13, 14, 15];
/// Its place among the general registers that `ptrace` gives.
pub const STACK_POINTER_REGISTER: usize = 19;
/// The set of registers in which `ptrace` gives it, and its place there.
pub const THREAD_POINTER_REGISTER: (i32, usize) = (libc::NT_PRSTATUS, 21);

/// A stop makes a few system calls, such as `epoll_wait`, fail with `EINTR`. Returns the registers that have
/// the kernel make the call again instead, unless a signal handler runs.
pub fn resume_interrupted_call(registers: &mut [usize]) -> Option<&mut [usize]> {
    const RESTART_UNLESS_HANDLED: isize = -514;
    let registers = registers.first_chunk_mut::<27>()?;
    let (call, result) = (registers[15] as i64, &mut registers[10]);
    let can_be_repeated = call >= 0 && ![libc::SYS_close, libc::SYS_connect].contains(&call);
    (can_be_repeated && *result as isize == -libc::EINTR as isize)
        .then(|| *result = RESTART_UNLESS_HANDLED as usize)?;
    Some(registers)
}

/// # Safety
/// `top` is the aligned end of a stack that nothing else uses.
pub unsafe fn call_on_stack(top: *mut u8, run: extern "C" fn(&mut &mut dyn FnMut()), argument: &mut &mut dyn FnMut()) {
    // SAFETY: the caller's promise. `run` cannot unwind, and keeps r12.
    unsafe {
        asm!(
            "mov r12, rsp", "mov rsp, {top}", "call {run}", "mov rsp, r12",
            top = in(reg) top, run = in(reg) run, in("rdi") argument, out("r12") _, clobber_abi("C"),
        );
    }
}
