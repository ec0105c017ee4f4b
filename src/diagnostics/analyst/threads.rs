//! Stops the program's threads and reads their registers, as a debugger does. Nothing here allocates.

use super::processes;
use crate::arch::machine;
use crate::diagnostics::listener;
use crate::sys::Finally;
use libc::pid_t;
use objc_report::process::Thread;
use std::ffi::{CStr, c_uint};
use std::io::Write;
use std::time::Duration;

const MOST_THREADS: usize = 8192;
const GENERAL_WORDS: usize = 34;
const VECTOR_WORDS: usize = 66;
/// A function may use this much below its stack pointer.
const RED_ZONE: usize = 128;
/// A thread that waits for a disk cannot stop.
const PATIENCE: Duration = Duration::from_secs(2);

struct Stopped {
    id: pid_t,
    /// One that was on its way to the thread, and must go on.
    signal: usize,
    /// It has not been stopped, so only its stack pointer and the arguments of its system call are known.
    is_left_waiting: bool,
    pointer: usize,
    registers: [usize; GENERAL_WORDS + VECTOR_WORDS],
}

/// All zeroes is an empty list.
pub struct Threads {
    count: usize,
    threads: [Stopped; MOST_THREADS],
}

fn ptrace(request: c_uint, id: pid_t, data: usize) -> bool {
    // SAFETY: the requests that come here take no pointer.
    unsafe { libc::syscall(libc::SYS_ptrace, request, id, 0_usize, data) == 0 }
}

fn transfer(request: c_uint, id: pid_t, set: i32, registers: &mut [usize]) {
    let mut vector = libc::iovec { iov_base: registers.as_mut_ptr().cast(), iov_len: size_of_val(registers) };
    // SAFETY: the kernel stays inside the vector.
    unsafe { libc::syscall(libc::SYS_ptrace, request, id, set as usize, &mut vector) };
}

fn path_of<'a>(buffer: &'a mut [u8; 64], path: std::fmt::Arguments<'_>) -> &'a CStr {
    _ = write!(&mut buffer[..], "{path}\0");
    CStr::from_bytes_until_nul(buffer).unwrap_or_default()
}

/// The first thread stays listed after it has ended, with no memory.
fn has_ended(process: pid_t, id: pid_t) -> bool {
    let (path, sizes) = (&mut [0; 64], &mut [0; 128]);
    processes::read(path_of(path, format_args!("/proc/{process}/task/{id}/statm")), sizes)
        .is_none_or(|sizes| sizes.is_empty() || sizes.starts_with(b"0 "))
}

/// The arguments and then the stack pointer, if the thread waits in a call that a stop would end early with
/// only part of its data transferred.
fn transfer_in_progress(process: pid_t, id: pid_t) -> Option<[usize; 7]> {
    let (path, text) = (&mut [0; 64], &mut [0; 256]);
    let text = processes::read(path_of(path, format_args!("/proc/{process}/task/{id}/syscall")), text)?;
    let mut fields = str::from_utf8(text).ok()?.split(' ');
    let (call, mut words) = (fields.next()?.parse().ok()?, [0; 7]);
    for word in &mut words {
        *word = usize::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok()?;
    }
    let flags = match call {
        libc::SYS_write | libc::SYS_writev | libc::SYS_sendto | libc::SYS_sendmsg | libc::SYS_sendfile => {
            return Some(words);
        }
        libc::SYS_recvfrom => words[3],
        libc::SYS_recvmsg => words[2],
        _ => 0,
    };
    (flags & libc::MSG_WAITALL as usize != 0).then_some(words)
}

fn for_each_thread(process: pid_t, visit: &mut dyn FnMut(pid_t)) {
    const LENGTH: usize = std::mem::offset_of!(libc::dirent64, d_reclen);
    const NAME: usize = std::mem::offset_of!(libc::dirent64, d_name);
    let (path, buffer) = (&mut [0; 64], &mut [0_u8; 4096]);
    let path = path_of(path, format_args!("/proc/{process}/task"));
    // SAFETY: the path is a C string, and each call stays inside the buffer.
    unsafe {
        let folder = libc::syscall(libc::SYS_openat, libc::AT_FDCWD, path.as_ptr(), libc::O_RDONLY);
        let _close = Finally(|| _ = libc::syscall(libc::SYS_close, folder));
        while let length @ 1.. = libc::syscall(libc::SYS_getdents64, folder, buffer.as_mut_ptr(), buffer.len()) {
            let mut entries = &buffer[..length as usize];
            while let Some(name) = entries.get(NAME..).and_then(|name| CStr::from_bytes_until_nul(name).ok()) {
                name.to_str().ok().and_then(|name| name.parse().ok()).into_iter().for_each(&mut *visit);
                entries = &entries[u16::from_ne_bytes([entries[LENGTH], entries[LENGTH + 1]]).into()..];
            }
        }
    }
}

impl Stopped {
    fn stop(&mut self, process: pid_t, id: pid_t) -> Option<()> {
        *self = Self { id, signal: 0, is_left_waiting: false, pointer: 0, registers: [0; _] };
        if let Some(words @ [.., stack_pointer]) = transfer_in_progress(process, id) {
            self.registers[..words.len()].copy_from_slice(&words);
            (self.registers[machine::STACK_POINTER_REGISTER], self.is_left_waiting) = (stack_pointer, true);
            return Some(());
        }
        (ptrace(libc::PTRACE_SEIZE, id, 0) && ptrace(libc::PTRACE_INTERRUPT, id, 0)).then_some(())?;
        let mut pauses = std::iter::successors(Some(Duration::from_micros(20)), |&it| Some(it + it / 4));
        let status = loop {
            match processes::wait_for(id, libc::WNOHANG) {
                Some(status) => break libc::WIFSTOPPED(status).then_some(status)?,
                None => processes::pause(pauses.next().filter(|&pause| pause < PATIENCE / 5)?),
            }
        };
        let is_for_signal = status >> 16 == 0;
        self.signal = if is_for_signal { libc::WSTOPSIG(status) as usize } else { 0 };
        let (general, vectors) = self.registers.split_at_mut(GENERAL_WORDS);
        let (set, place) = machine::THREAD_POINTER_REGISTER;
        transfer(libc::PTRACE_GETREGSET, id, set, &mut general[..=place]);
        self.pointer = general[place];
        transfer(libc::PTRACE_GETREGSET, id, libc::NT_PRSTATUS, general);
        transfer(libc::PTRACE_GETREGSET, id, libc::NT_PRFPREG, vectors);
        if let Some(general) = machine::resume_interrupted_call(general) {
            transfer(libc::PTRACE_SETREGSET, id, libc::NT_PRSTATUS, general);
        }
        Some(())
    }
}

impl Threads {
    /// Stops each thread of `process` but `asker`, and returns whether it could. The caller is another process.
    pub fn stop_all(&mut self, process: pid_t, asker: pid_t) -> bool {
        self.count = 0;
        loop {
            // A `/proc` from another namespace lists other threads.
            let (before, mut has_asker, mut has_all) = (self.count, false, true);
            for_each_thread(process, &mut |id| {
                has_asker |= id == asker;
                if id == asker || id == listener::thread_id() || self.threads[..before].iter().any(|it| it.id == id) {
                    return;
                }
                match self.threads.get_mut(self.count).and_then(|place| place.stop(process, id)) {
                    Some(()) => self.count += 1,
                    None => has_all &= has_ended(process, id),
                }
            });
            // One of them may have started another.
            if self.count == before {
                return has_asker && has_all;
            }
        }
    }

    pub fn resume_all(&self) {
        let stopped = self.threads[..self.count].iter().filter(|thread| !thread.is_left_waiting);
        stopped.for_each(|thread| _ = ptrace(libc::PTRACE_DETACH, thread.id, thread.signal));
    }

    pub fn are_all_stopped(&self) -> bool {
        !self.threads[..self.count].iter().any(|thread| thread.is_left_waiting)
    }

    pub fn iter(&self) -> impl Iterator<Item = Thread<'_>> {
        self.threads[..self.count].iter().map(|Stopped { registers, pointer, .. }| Thread {
            pointer: *pointer,
            stack_bottom: registers[machine::STACK_POINTER_REGISTER].saturating_sub(RED_ZONE),
            registers,
        })
    }
}
