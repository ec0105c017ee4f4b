//! Answers `objc-run --report`, on a thread that glibc does not know of.
//!
//! A signal would cut the program's sleeps short. A thread from `pthread_create` would make `malloc` lock in
//! a program with one thread, whose signal handler could then no longer call `exit`. So this thread has blank
//! thread-local storage, and makes only system calls. It has descriptors of its own, so the program can close
//! or count all of its own. `objc_report::request` has the protocol.

use super::analyst::{Job, Reply, Subject, Turn, processes};
use super::{findings, options, privileges, reports};
use crate::arch::machine;
use crate::sys::pages::{self, LARGEST_PAGE};
use crate::sys::{checkers, debugger, thread};
use objc_report::leaks::Growth;
use objc_report::output::Output;
use objc_report::request;
use std::ffi::{c_int, c_long, c_void};
use std::io::Write;
use std::mem::zeroed;
use std::ops::Range;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

const STACK_BYTES: usize = 2 * LARGEST_PAGE;
/// An asker that stalls for this long makes way for the next.
const PATIENCE: libc::timeval = libc::timeval { tv_sec: 10, tv_usec: 0 };

// ORDERING: a report that misses it stops one more thread.
static THREAD: AtomicI32 = AtomicI32::new(0);

/// The start and the end of its stack and thread-local storage. ORDERING: they are set before it starts.
static MEMORY: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// It holds the registers of the thread that started the listener, and so the address of the first object.
pub fn extent() -> Range<usize> {
    MEMORY[0].load(Relaxed)..MEMORY[1].load(Relaxed)
}

pub fn thread_id() -> libc::pid_t {
    THREAD.load(Relaxed)
}

/// If the system refuses, there is no listener, which `objc-run --report` then says.
#[cold]
pub fn start() {
    // SAFETY: it has no preconditions.
    let variables = [thread::id(), unsafe { libc::__errno_location() }.addr()];
    // Depending on the CPU, a thread's variables are below its pointer or above.
    let farthest = variables.map(|address| address.abs_diff(machine::thread_pointer())).into_iter().max();
    let reach = farthest.unwrap_or(0).next_multiple_of(LARGEST_PAGE) + LARGEST_PAGE;
    // A debugger is confused by a thread that it has not seen start.
    let wanted = options().listens && !checkers::replace_malloc() && !debugger::is_attached();
    let size = STACK_BYTES + 2 * reach;
    let memory = if wanted { pages::map(size, libc::MAP_PRIVATE) } else { return };
    if memory.is_null() {
        return;
    }
    MEMORY[0].store(memory.addr(), Relaxed);
    MEMORY[1].store(memory.addr() + size, Relaxed);
    const FLAGS: c_int =
        libc::CLONE_VM | libc::CLONE_FILES | libc::CLONE_SIGHAND | libc::CLONE_THREAD | libc::CLONE_UNTRACED;
    let _blocked = processes::block_signals();
    // SAFETY: the memory is the new thread's for good. The first and third words at a thread's pointer are that
    // pointer on x86_64, and aarch64 has no use for them.
    unsafe {
        let (stack, pointer) = (memory.add(STACK_BYTES), memory.add(STACK_BYTES + reach).cast::<usize>());
        [0, 2].into_iter().for_each(|index| pointer.add(index).write(pointer.addr()));
        THREAD.store(processes::spawn(listen, std::ptr::null_mut(), stack, FLAGS, Some(pointer.addr())), Relaxed);
    }
}

/// A descriptor in the listener's own table.
#[derive(Clone, Copy)]
struct Socket(c_long);

impl Socket {
    fn open() -> Option<Self> {
        let mut address = [0; size_of::<libc::sockaddr_un>()];
        address[..2].copy_from_slice(&(libc::AF_UNIX as libc::sa_family_t).to_ne_bytes());
        // The zero before the name makes it abstract.
        let mut rest = &mut address[3..];
        write!(rest, "{}{}", request::SOCKET_PREFIX, std::process::id()).ok()?;
        let length = size_of::<libc::sockaddr_un>() - rest.len();
        // SAFETY: the first call gives this thread an empty table, and the address has that length.
        unsafe {
            (libc::syscall(libc::SYS_close_range, 0, u32::MAX, libc::CLOSE_RANGE_UNSHARE) == 0).then_some(())?;
            let socket = libc::syscall(libc::SYS_socket, libc::AF_UNIX, libc::SOCK_STREAM, 0);
            let is_bound = libc::syscall(libc::SYS_bind, socket, address.as_ptr(), length) == 0;
            (is_bound && libc::syscall(libc::SYS_listen, socket, 16) == 0).then_some(Self(socket))
        }
    }

    /// Returns false if nobody has asked for a second.
    fn await_asker(self) -> bool {
        let mut wanted = libc::pollfd { fd: self.0 as c_int, events: libc::POLLIN, revents: 0 };
        let mut time = libc::timespec { tv_sec: 1, tv_nsec: 0 };
        // SAFETY: there is one descriptor, and no set of signals.
        unsafe { libc::syscall(libc::SYS_ppoll, &mut wanted, 1, &mut time, 0_usize, 0_usize) != 0 }
    }

    fn accept(self) -> Option<Self> {
        while privileges::are_roots() && !self.await_asker() {
            privileges::follow_program();
        }
        // SAFETY: it asks for no address, and the option has that size.
        unsafe {
            let asker = libc::syscall(libc::SYS_accept4, self.0, 0_usize, 0_usize, 0);
            for option in [libc::SO_RCVTIMEO, libc::SO_SNDTIMEO] {
                libc::syscall(libc::SYS_setsockopt, asker, libc::SOL_SOCKET, option, &PATIENCE, size_of_val(&PATIENCE));
            }
            (asker >= 0).then_some(Self(asker))
        }
    }

    fn is_from_own_user(self) -> bool {
        // SAFETY: zeroes are valid credentials, and the call fills no more than their size.
        unsafe {
            let (mut peer, mut size) = (zeroed::<libc::ucred>(), size_of::<libc::ucred>() as libc::socklen_t);
            libc::syscall(libc::SYS_getsockopt, self.0, libc::SOL_SOCKET, libc::SO_PEERCRED, &mut peer, &mut size) == 0
                && peer.uid == libc::geteuid()
        }
    }

    fn send(self, status: u8, text: &[u8]) -> Option<()> {
        for mut rest in [&[status], text] {
            while !rest.is_empty() {
                // SAFETY: the pointer and the length describe `rest`.
                let sent = unsafe {
                    libc::syscall(libc::SYS_sendto, self.0, rest.as_ptr(), rest.len(), libc::MSG_NOSIGNAL, 0_usize, 0)
                };
                rest = rest.get(usize::try_from(sent).ok()?..)?;
            }
        }
        Some(())
    }
}

/// The reply's count is its status.
fn compose(subject: &Subject<'_>, switches: &[u8], baseline: Option<&[usize]>) -> Reply {
    let (mut options, mut baseline) = (options().for_request(), baseline.map(<[_]>::to_vec));
    if let Err(cause) = options.add(switches).and_then(|()| options.check_request(super::options())) {
        return Reply { count: request::FAILED.into(), text: cause.into_bytes(), words: Vec::new() };
    }
    let mut output = Output::new(&options, subject.id);
    let problems = reports::compose(subject, Growth::Since(&mut baseline), &mut output) + findings::count();
    let status = if problems == 0 { request::CLEAN } else { request::HAS_PROBLEMS };
    Reply { count: status.into(), text: output.bytes, words: baseline.unwrap_or_default() }
}

extern "C" fn listen(_: *mut c_void) -> c_int {
    processes::take_name();
    let Some(socket) = Socket::open() else { return 0 };
    let (mut buffer, mut previous) = ([0; request::MOST_BYTES], None);
    while let Some(asker) = socket.accept() {
        privileges::follow_program();
        if !asker.is_from_own_user() {
            asker.send(request::FAILED, b"only the user who started it may ask");
        } else if let Some(switches) = processes::read_to_end(asker.0, &mut buffer) {
            let baseline = previous.as_ref().map(super::analyst::Answer::words);
            let work = &|subject: &Subject<'_>| compose(subject, switches, baseline);
            let answer = Turn::take().consult(&Job { caller: None, needs_roots: true, is_last: false, work });
            match answer {
                Ok(answer) => {
                    asker.send(answer.count() as u8, answer.text());
                    previous =
                        Some(answer).filter(|answer| answer.count() != usize::from(request::FAILED)).or(previous);
                }
                Err(cause) => _ = asker.send(request::FAILED, cause.as_bytes()),
            }
        }
        // SAFETY: it is not used again.
        unsafe { libc::syscall(libc::SYS_close, asker.0) };
    }
    0
}
