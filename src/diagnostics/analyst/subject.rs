//! The copy of the program that the analyst lives in, as reports see it.

use super::threads::Threads;
use super::{Attempt, Board, Reply, Stage, bytes_of, classes, processes};
use crate::arch::machine;
use crate::diagnostics::code::ProgramCode;
use crate::diagnostics::peek::{PAGE, WORD, is_readable, owners_at};
use crate::diagnostics::{self, checks, for_each_class, foundation, history, live, stack, zombies};
use crate::memory::association::{self, ASSOCIATIONS};
use crate::memory::{heap, monitor, side_count};
use crate::model::runtime::RUNTIME_LOCK;
use crate::model::{ClassRef, Runtime, selector::ARENA};
use crate::sys::fork::{self, LockSet, LockSets};
use crate::sys::{Map, checkers, image, new_map, scratch_heap};
use objc_report::analysis::Analysis;
use objc_report::process::{Allocation, Association, Class, Code, GlibcMalloc, Kind, Process, Surroundings};
use std::cell::Cell;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Those that the analyst takes.
static LOCKS: LockSets = LockSets(&[&RUNTIME_LOCK, &ARENA, &ASSOCIATIONS, &side_count::TABLE, &diagnostics::Locks]);

// ORDERING: each is set before the threads that could ask for a report go on.
/// The thread pointer of the first thread, whose variables are never freed.
static FIRST_THREAD: AtomicUsize = AtomicUsize::new(0);
/// How much of the runtime's heap may hold objects from before the diagnostics were on.
static UNRECORDED_BYTES: AtomicUsize = AtomicUsize::new(0);
/// A time on the live table's clock, or more than any if the process was not forked.
static FORKED_AT: AtomicU64 = AtomicU64::new(u64::MAX);

pub fn note_first_thread() {
    FIRST_THREAD.store(machine::thread_pointer(), Relaxed);
}

pub fn note_start() {
    UNRECORDED_BYTES.store(heap::extent().len(), Relaxed);
}

pub fn note_fork() {
    note_first_thread();
    FORKED_AT.store(live::now().into(), Relaxed);
}

/// The listener's thread-local storage is too bare for the libraries that the analyst calls.
pub(super) fn thread_pointer_for(attempt: &Attempt<'_>) -> Option<usize> {
    Some(FIRST_THREAD.load(Relaxed)).filter(|&pointer| attempt.job.caller.is_none() && is_readable(pointer))
}

pub struct Subject<'a> {
    /// Of the real process.
    pub id: u32,
    pub code: ProgramCode,
    pub analysis: &'static Analysis,
    attempt: &'a Attempt<'a>,
    threads: &'a Threads,
    maps: Result<&'a [u8], &'static str>,
    program_break: usize,
    cache_key: Option<usize>,
    /// Every class that exists, by address.
    classes: Map<usize, ClassRef>,
    /// Some pages that are known to be readable, each in the place that its number gives.
    readable: Vec<Cell<usize>>,
}

/// Ends the analyst if `call` waits for a thread that it does not have.
fn unless_stuck<T>(call: impl FnOnce() -> T) -> T {
    let set_alarm = |microseconds| {
        let time = |tv_usec| libc::timeval { tv_sec: 0, tv_usec };
        let timer = libc::itimerval { it_interval: time(0), it_value: time(microseconds) };
        // SAFETY: it only reads the timer.
        unsafe { libc::syscall(libc::SYS_setitimer, libc::ITIMER_REAL, &timer, 0_usize) };
    };
    set_alarm(250_000);
    let result = call();
    set_alarm(0);
    result
}

/// Returns the mark that glibc leaves in a free block of a thread's cache.
fn try_malloc() -> Option<usize> {
    const TOO_LARGE_FOR_CACHE: usize = 4096;
    // SAFETY: glibc keeps a small block mapped after it is freed.
    let free_one = || unsafe {
        let block = fork::glibc_malloc()?(3 * WORD).cast::<usize>();
        let mark = ptr::NonNull::new(block)?.add(1);
        mark.write_volatile(0);
        libc::free(std::hint::black_box(block).cast());
        Some(mark.read_volatile()).filter(|&mark| mark != 0)
    };
    // Taking the first may fill the cache, which then has no room for it.
    let mark = free_one().or_else(free_one);
    // SAFETY: it frees what it allocates. That has glibc merge the free blocks that look as if in use.
    unsafe { libc::free(std::hint::black_box(libc::malloc(TOO_LARGE_FOR_CACHE))) };
    mark
}

/// A crash runs none of the program's handlers, and leaves no core.
fn disarm() {
    let no_core = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the calls only read their arguments. All zeroes is the default action.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &no_core);
        for signal in [libc::SIGALRM, libc::SIGABRT] {
            libc::syscall(libc::SYS_rt_sigaction, signal, &[0_usize; 4], 0_usize, size_of::<u64>());
        }
    }
    processes::change_signal_mask(libc::SIG_UNBLOCK, processes::set_of(libc::SIGALRM));
}

impl Subject<'_> {
    /// Does the job, unless the moment is a bad one.
    ///
    /// # Safety
    /// This is the analyst, which ends afterwards.
    pub(super) unsafe fn examine(attempt: &Attempt<'_>, board: &mut Board) -> Option<Reply> {
        disarm();
        board.reach(Stage::CheckingLocks);
        let mut is_busy = false;
        LOCKS.for_each_lock(&mut |lock| is_busy |= !lock.is_free());
        if is_busy && attempt.patience != 0 {
            return None;
        }
        // SAFETY: their holders do not run here. What they left half done can only end this process.
        unsafe {
            LOCKS.for_each_lock(&mut |lock| lock.break_open());
            ASSOCIATIONS.forget_borrows();
            scratch_heap::start();
        }
        board.reach(Stage::TryingLoader);
        attempt.code.has_loader.then(|| unless_stuck(image::loads_so_far));
        board.reach(Stage::TryingMalloc);
        let cache_key =
            (attempt.code.has_malloc && !checkers::replace_malloc()).then(|| unless_stuck(try_malloc)).flatten();
        board.reach(Stage::Working);

        // This comes before the analyst maps anything for itself.
        let maps = if checkers::replace_malloc() {
            Err("a memory checker watches the program")
        } else if live::has_gaps() {
            Err("the system refused memory to record some objects")
        } else {
            processes::read(c"/proc/self/maps", bytes_of(&mut board.buffer)).ok_or("/proc cannot be read")
        };
        // SAFETY: this only asks where the break is.
        let program_break = unsafe { libc::sbrk(0) }.addr();
        let mut classes = new_map();
        for_each_class(&mut Runtime::lock(), &mut |_, class| _ = classes.insert(class.address(), class));
        let (id, code, threads, readable) =
            (attempt.process as u32, attempt.code, &board.threads, vec![Cell::new(0); 4096]);
        Some((attempt.job.work)(&Subject {
            id,
            code,
            analysis: attempt.analysis,
            attempt,
            threads,
            maps,
            program_break,
            cache_key,
            classes,
            readable,
        }))
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        unsafe extern "C" {
            /// Unlike a program, glibc never changes it.
            safe static stderr: usize;
        }
        fn extent_of<T>(table: &T) -> Range<usize> {
            ptr::from_ref(table).addr()..ptr::from_ref(table).addr() + size_of::<T>()
        }

        let (heap, &Self { attempt, maps, program_break, cache_key, .. }) = (heap::extent(), self);
        let mut ignored = vec![
            heap.start + UNRECORDED_BYTES.load(Relaxed)..heap.end,
            attempt.stacks.extent(),
            diagnostics::listener::extent(),
            extent_of(&ASSOCIATIONS),
            extent_of(&monitor::MONITORS),
            extent_of(&checks::CHECKS),
            extent_of(&history::HISTORIES),
            extent_of(&zombies::QUARANTINE),
            extent_of(&diagnostics::reuse::WAITING),
        ];
        ignored.extend(live::extents());
        // The dynamic loader has nothing of the program's, but its tables are full of left-over pointers.
        // SAFETY: it has no preconditions.
        let loader = self.code.has_loader.then(|| image::Image::at(unsafe { libc::getauxval(libc::AT_BASE) } as usize));
        ignored.extend(loader.flatten().map(|loader| loader.span));
        Surroundings {
            maps,
            // SAFETY: it has no preconditions.
            page_size: unsafe { libc::getauxval(libc::AT_PAGESZ) } as usize,
            malloc: fork::glibc_malloc().map(|_| GlibcMalloc { program_break, cache_key, variables: stderr }),
            threads: self.threads.iter().chain(attempt.job.caller.map(stack::Registers::as_thread)).collect(),
            has_all_threads: attempt.has_all_threads,
            has_all_registers: attempt.has_all_threads && self.threads.are_all_stopped(),
            ended_stacks: stack::of_ended_threads(),
            ignored,
            forked_at: u32::try_from(FORKED_AT.load(Relaxed)).map_or(0, live::unwrapped),
        }
    }

    fn can_read(&self, page: usize) -> bool {
        let known = &self.readable[page / PAGE % self.readable.len()];
        let is_readable = page != 0 && (known.get() == page || is_readable(page));
        known.set(if is_readable { page } else { 0 });
        is_readable
    }
}

impl Process for Subject<'_> {
    fn code(&self) -> &dyn Code {
        &self.code
    }

    fn words(&self, Range { start, end }: Range<usize>) -> &[usize] {
        let heap = heap::extent();
        let mut pages = (start & !(PAGE - 1)..end).step_by(PAGE);
        let is_on_heap = heap.start <= start && end <= heap.end;
        let end = match () {
            () if is_on_heap => end,
            // It objects to the system call that tests an address, and keeps freed memory mapped.
            () if checkers::is_under_valgrind() => {
                live::find(start).map_or(start, |it| end.min(start + it.size() as usize))
            }
            () => pages.find(|&page| !self.can_read(page)).unwrap_or(end),
        };
        if end <= start || !start.is_multiple_of(WORD) {
            return &[];
        }
        // SAFETY: the range is aligned and readable, and the program does not run here.
        unsafe { std::slice::from_raw_parts(ptr::with_exposed_provenance(start), (end - start) / WORD) }
    }

    fn for_each_allocation(&self, visit: &mut dyn FnMut(Allocation)) {
        live::for_each(&mut |allocation| {
            // A program for GCC's runtime may pass an object to `free`.
            let address = allocation.address;
            if !self.words(address..address + WORD).is_empty() {
                let owners = match allocation.kind {
                    // SAFETY: it was recorded as the Foundation's, and has not been freed.
                    Kind::FoundationInstance => unsafe { foundation::owners_at(address) },
                    _ => owners_at(address),
                };
                let is_unseen = allocation.kind == Kind::FoundationInstance && !foundation::retains_are_seen();
                let detail = if is_unseen { u32::MAX } else { allocation.detail };
                visit(Allocation { detail, owners: owners.try_into().unwrap_or(u32::MAX), ..allocation });
            }
        });
    }

    fn visible_class(&self, isa: usize) -> Option<usize> {
        Some(self.classes.get(&isa)?.visible().address())
    }

    fn describe(&self, class: usize) -> Option<Class> {
        self.classes.get(&class).map(|&class| classes::describe(&Runtime::lock(), class))
    }

    fn associations(&self) -> Vec<Association> {
        let mut associations = Vec::new();
        association::for_each(&mut |owner, value, is_retained| {
            associations.push(Association { owner, value, is_retained })
        });
        associations
    }

    fn history(&self, address: usize) -> Vec<objc_report::history::Entry> {
        history::of(address)
    }
}
