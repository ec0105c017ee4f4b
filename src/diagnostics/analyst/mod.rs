//! Runs an analysis in a copy of the process, where nothing changes and a crash harms nobody.
//!
//! The asking thread starts a *tracer*, a process that shares its memory. That stops the other threads, forks
//! the *analyst*, and lets them go on. The analyst leaves its reply in shared memory. Neither the asker nor the
//! tracer allocates or takes a lock, so a signal handler can ask, on a small stack.

mod classes;
pub mod processes;
mod subject;
mod threads;

pub use subject::{Subject, note_first_thread, note_fork, note_start};

use super::code::ProgramCode;
use super::helpers;
use super::stack::Registers;
use crate::sys::pages::Mapping;
use crate::sys::{checkers, keep_errno};
use libc::pid_t;
use objc_report::analysis::Analysis;
use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;
use threads::Threads;

const ANALYST_STACK: usize = 4 << 20;
const TRACER_STACK: usize = 256 << 10;
/// The largest reply.
const BUFFER_WORDS: usize = (64 << 20) / size_of::<usize>();
/// How often to try again for a moment when no thread is inside the runtime.
const PATIENCE: u32 = 12;

pub struct Job<'a> {
    /// None for the listener, which is no thread of the program's.
    pub caller: Option<&'a Registers>,
    /// False if the work only counts what has been recorded.
    pub needs_roots: bool,
    /// The process is ending, so its other threads stay stopped until the work is done.
    pub is_last: bool,
    pub work: &'a dyn Fn(&Subject<'_>) -> Reply,
}

#[derive(Default)]
pub struct Reply {
    pub count: usize,
    pub text: Vec<u8>,
    pub words: Vec<usize>,
}

/// How far an attempt has got.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Stage {
    Starting = 0,
    StoppingThreads,
    CheckingLocks,
    TryingLoader,
    TryingMalloc,
    Working,
    Replying,
    Done,
}

/// The memory that all three share. All zeroes is valid.
struct Board {
    stage: Stage,
    count: usize,
    text_bytes: usize,
    word_count: usize,
    threads: Threads,
    /// The list of mappings; and then the reply's words, followed by its text.
    buffer: [usize; BUFFER_WORDS],
}

fn bytes_of(words: &mut [usize]) -> &mut [u8] {
    // SAFETY: any bytes are valid words, and the reverse.
    unsafe { words.align_to_mut().1 }
}

impl Board {
    fn reach(&mut self, stage: Stage) {
        // SAFETY: it is a field. The write is volatile because the process may die before its next step.
        unsafe { (&raw mut self.stage).write_volatile(stage) };
    }

    fn post(&mut self, Reply { count, text, words }: &Reply) -> Option<()> {
        self.reach(Stage::Replying);
        let (first, rest) = self.buffer.split_at_mut_checked(words.len())?;
        first.copy_from_slice(words);
        bytes_of(rest).get_mut(..text.len())?.copy_from_slice(text);
        (self.count, self.text_bytes, self.word_count) = (*count, text.len(), words.len());
        self.reach(Stage::Done);
        Some(())
    }
}

pub struct Answer(Mapping);

impl Answer {
    fn board(&self) -> &Board {
        // SAFETY: the mapping holds a board, and its other users have ended.
        unsafe { &*self.0.start().cast() }
    }

    pub fn count(&self) -> usize {
        self.board().count
    }

    pub fn words(&self) -> &[usize] {
        &self.board().buffer[..self.board().word_count]
    }

    pub fn text(&self) -> &[u8] {
        // SAFETY: words are valid bytes.
        let bytes = unsafe { self.board().buffer[self.board().word_count..].align_to().1 };
        &bytes[..self.board().text_bytes]
    }
}

struct Attempt<'a> {
    job: &'a Job<'a>,
    analysis: &'static Analysis,
    board: *mut Board,
    stacks: &'a Mapping,
    process: pid_t,
    asker: pid_t,
    stops_threads: bool,
    /// It gives up if some thread cannot be stopped.
    needs_all_threads: bool,
    has_all_threads: bool,
    /// While this is not zero, it gives up if a thread is inside the runtime.
    patience: u32,
    code: ProgramCode,
}

extern "C" fn analyse(attempt: *mut c_void) -> c_int {
    processes::end_with_parent();
    // SAFETY: `trace` passes its attempt. The tracer only reads the board's threads from now on, which this does
    // not change. This is the only thread of its process, which it ends by returning.
    unsafe {
        let attempt = &*attempt.cast::<Attempt<'_>>();
        if let Some(reply) = Subject::examine(attempt, &mut *attempt.board) {
            (*attempt.board).post(&reply);
        }
    }
    0
}

extern "C" fn trace(attempt: *mut c_void) -> c_int {
    processes::end_with_parent();
    processes::take_name();
    // SAFETY: `run` passes its attempt, and waits. The descriptors are this process's copies, which would keep the
    // program's pipes and sockets open. The analyst has its own copy of the stacks.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        let attempt = &mut *attempt.cast::<Attempt<'_>>();
        let (board, is_last) = (&mut *attempt.board, attempt.job.is_last);
        board.reach(Stage::StoppingThreads);
        attempt.has_all_threads = attempt.stops_threads && board.threads.stop_all(attempt.process, attempt.asker);
        let mut analyst = -1;
        if attempt.has_all_threads || !attempt.needs_all_threads {
            board.reach(Stage::Starting);
            let (stack, thread) = (attempt.stacks.start().add(ANALYST_STACK), subject::thread_pointer_for(attempt));
            analyst = processes::spawn(analyse, (&raw mut *attempt).cast(), stack, libc::SIGCHLD, thread);
        }
        let wait = |is_due: bool| (is_due && analyst > 0).then(|| processes::wait_for(analyst, 0));
        wait(is_last);
        (*attempt.board).threads.resume_all();
        wait(!is_last);
    }
    0
}

impl Attempt<'_> {
    fn run(&mut self) -> Stage {
        const FLAGS: c_int = libc::CLONE_VM | libc::CLONE_VFORK;
        let (stack, this) = (self.stacks.start().wrapping_add(ANALYST_STACK + TRACER_STACK), (&raw mut *self).cast());
        // SAFETY: the stack and the board are for this, and the thread waits until the tracer has ended. With no
        // signal for that end, the program's `wait` does not see it, but an emulator insists on the usual one.
        unsafe {
            let tracer = [FLAGS, FLAGS | libc::SIGCHLD]
                .into_iter()
                .map(|flags| processes::spawn(trace, this, stack, flags, None));
            tracer.into_iter().find(|&id| id > 0).and_then(|tracer| processes::wait_for(tracer, 0));
            (&raw const (*self.board).stage).read_volatile()
        }
    }

    /// Asks for less, after an attempt that ended at `stage`.
    fn relax(&mut self, stage: Stage) -> Result<(), &'static str> {
        match stage {
            Stage::StoppingThreads if self.needs_all_threads => {
                // Yama lets a child trace its parent only with this.
                // SAFETY: it has no preconditions.
                unsafe { libc::syscall(libc::SYS_prctl, libc::PR_SET_PTRACER, self.process as usize) };
                self.needs_all_threads = false;
            }
            Stage::StoppingThreads if self.stops_threads => self.stops_threads = false,
            Stage::CheckingLocks if self.patience != 0 => self.patience -= 1,
            Stage::TryingLoader | Stage::TryingMalloc if self.patience != 0 => {
                self.patience = self.patience.saturating_sub(PATIENCE / 2);
            }
            Stage::TryingLoader => self.code = ProgramCode { has_loader: false, has_malloc: false },
            Stage::TryingMalloc | Stage::Working if self.code.has_malloc => self.code.has_malloc = false,
            Stage::Starting => return Err("the system refused to start a process for it"),
            Stage::Replying => return Err("it would be larger than 64 MiB"),
            _ => return Err("the analysis ran out of memory, or found the program's memory damaged"),
        }
        processes::pause(Duration::from_millis(1));
        Ok(())
    }
}

/// The id of the process in which a thread has the turn. A forked child finds its parent's, and takes that for none.
static TURN: AtomicU32 = AtomicU32::new(0);

/// The right to consult an analyst. Two tracers would each wait for the other's asker to stop.
pub struct Turn {
    _signals: processes::BlockedSignals,
}

impl Turn {
    pub fn take() -> Self {
        let (_errno, signals, process) = (keep_errno(), processes::block_signals(), std::process::id());
        // ORDERING: Acquire pairs with `drop`.
        while TURN.fetch_update(Acquire, Relaxed, |holder| (holder != process).then_some(process)).is_err() {
            processes::pause(Duration::from_millis(1));
        }
        Self { _signals: signals }
    }

    #[cold]
    pub fn consult(&self, job: &Job<'_>) -> Result<Answer, &'static str> {
        const NO_MEMORY: &str = "the system refused memory for it";
        let (_errno, stacks) =
            (keep_errno(), Mapping::new(ANALYST_STACK + TRACER_STACK, libc::MAP_PRIVATE).ok_or(NO_MEMORY)?);
        let board = Mapping::new(size_of::<Board>(), libc::MAP_SHARED).ok_or(NO_MEMORY)?;
        let stops_threads = job.needs_roots && !checkers::replace_malloc();
        let mut attempt = Attempt {
            job,
            analysis: helpers::analysis()?,
            board: board.start().cast(),
            stacks: &stacks,
            process: std::process::id() as pid_t,
            // SAFETY: it has no preconditions.
            asker: unsafe { libc::gettid() },
            stops_threads,
            needs_all_threads: stops_threads,
            has_all_threads: false,
            patience: PATIENCE,
            code: ProgramCode { has_loader: job.needs_roots, has_malloc: job.needs_roots },
        };
        loop {
            match attempt.run() {
                Stage::Done => return Ok(Answer(board)),
                stage => attempt.relax(stage)?,
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // ORDERING: Release pairs with `take`.
        TURN.store(0, Release);
    }
}
