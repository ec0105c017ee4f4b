//! Requests to valgrind, which do nothing on a real CPU.

use std::arch::asm;

const IS_RUNNING: usize = 0x1001;

/// On a real CPU the rotations cancel out and the answer stays 0.
#[inline(always)]
fn request(code: usize) -> usize {
    let request = [code, 0, 0, 0, 0, 0];
    let mut answer = 0_usize;
    // SAFETY: the sequence leaves every register but the answer as it was.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61", "orr x10, x10, x10",
            in("x4") request.as_ptr(), inout("x3") answer, options(nostack),
        );
    }
    answer
}

#[inline]
pub fn is_running() -> bool {
    request(IS_RUNNING) != 0
}
