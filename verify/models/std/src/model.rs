//! Runs a model, and stands in for what the runtime asks of the system during one.

use loom::sync::atomic::AtomicU64;
use loom::thread::{self, Thread};
use std::alloc::Layout;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr::fn_addr_eq;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, Once};

pub use loom::cell::Cell;

const MOST_WORDS: usize = 96;
const THREAD_BLOCK_WORDS: usize = 128;

/// One execution's state. Loom's threads take turns on one system thread, so they share this.
#[derive(Default)]
struct Execution {
    /// Made before any thread starts: loom counts making an atomic as a write to it.
    spare: Vec<AtomicU64>,
    words: BTreeMap<usize, Word>,
    threads: Vec<ThreadState>,
    /// Each cell stands for the plain writes that fill its allocation, and is read with every atomic there.
    allocations: Vec<(Range<usize>, Cell<()>)>,
}

struct ThreadState {
    thread: Thread,
    block: Box<[u128; THREAD_BLOCK_WORDS]>,
    /// The word that it last read, and the value that it saw.
    last_read: Option<(Word, u64)>,
    is_parked: bool,
}

// It has no destructor, since the runtime's own clean-up comes after those of a thread's variables.
thread_local!(static EXECUTION: &'static RefCell<Option<Execution>> = Box::leak(Box::default()));

fn with_execution<R>(action: impl FnOnce(&mut Option<Execution>) -> R) -> R {
    EXECUTION.with(|execution| action(&mut execution.borrow_mut()))
}

pub(crate) fn is_running() -> bool {
    with_execution(|execution| execution.is_some())
}

fn with_thread<R>(action: impl FnOnce(&mut ThreadState) -> R) -> Option<R> {
    with_execution(|execution| {
        let threads = &mut execution.as_mut()?.threads;
        let thread = thread::current();
        let index = threads.iter().position(|known| known.thread.id() == thread.id()).unwrap_or_else(|| {
            threads.push(ThreadState { thread, block: Box::new([0; _]), last_read: None, is_parked: false });
            threads.len() - 1
        });
        Some(action(&mut threads[index]))
    })
}

/// An atomic of the runtime's, as one execution sees it.
#[derive(Clone)]
pub(crate) struct Word(Rc<WordState>);

struct WordState {
    start: u64,
    difference: AtomicU64,
    latest: std::cell::Cell<u64>,
}

impl Word {
    pub fn at(address: usize, start: impl FnOnce() -> u64) -> Option<Self> {
        with_execution(|execution| {
            let Execution { spare, words, allocations, .. } = execution.as_mut()?;
            if let Some((_, contents)) = allocations.iter().rfind(|(span, _)| span.contains(&address)) {
                contents.get();
            }
            let word = words.entry(address).or_insert_with(|| {
                let (start, difference) = (start(), spare.pop().expect("MOST_WORDS is enough"));
                Self(Rc::new(WordState { start, difference, latest: start.into() }))
            });
            Some(word.clone())
        })
    }

    fn saw(&self, difference: u64) -> u64 {
        let value = self.0.start.wrapping_add(difference);
        with_thread(|thread| thread.last_read = Some((self.clone(), value)));
        value
    }

    fn wrote(&self, value: u64) {
        self.0.latest.set(value);
        let awaits_this =
            |state: &ThreadState| state.last_read.as_ref().is_some_and(|(word, _)| Rc::ptr_eq(&word.0, &self.0));
        with_execution(|execution| {
            for state in execution.iter_mut().flat_map(|execution| &mut execution.threads) {
                if state.is_parked && awaits_this(state) {
                    state.is_parked = false;
                    state.thread.unpark();
                }
            }
        });
    }

    fn difference_of(&self, value: u64) -> u64 {
        value.wrapping_sub(self.0.start)
    }

    pub fn load(&self, order: Ordering) -> u64 {
        self.saw(self.0.difference.load(order))
    }

    pub fn store(&self, value: u64, order: Ordering) {
        self.0.difference.store(self.difference_of(value), order);
        self.wrote(value);
    }

    pub fn swap(&self, value: u64, order: Ordering) -> u64 {
        let old = self.saw(self.0.difference.swap(self.difference_of(value), order));
        self.wrote(value);
        old
    }

    pub fn add(&self, amount: u64, order: Ordering) -> u64 {
        let old = self.saw(self.0.difference.fetch_add(amount, order));
        self.wrote(old.wrapping_add(amount));
        old
    }

    pub fn compare_exchange(&self, old: u64, new: u64, success: Ordering, failure: Ordering) -> Result<(), u64> {
        let result =
            self.0.difference.compare_exchange(self.difference_of(old), self.difference_of(new), success, failure);
        result.map(|_| self.wrote(new)).map_err(|found| self.saw(found))
    }
}

/// Fails a model in which another thread reaches the memory with nothing to order it after this.
///
/// # Safety
/// As for [`std::alloc::alloc_zeroed`].
pub unsafe fn alloc_zeroed(layout: Layout) -> *mut u8 {
    // SAFETY: the caller's promise.
    let memory = unsafe { std::alloc::alloc_zeroed(layout) };
    with_execution(|execution| {
        if let Some(execution) = execution {
            execution.allocations.push((memory.addr()..memory.addr() + layout.size(), Cell::new(())));
        }
    });
    memory
}

/// Stands for spinning: blocks until the word that this thread last read changes.
pub fn wait_for_change() {
    let parks = with_thread(|thread| {
        thread.is_parked = thread.last_read.as_ref().is_some_and(|(word, seen)| word.0.latest.get() == *seen);
        thread.is_parked
    });
    match parks {
        Some(true) => thread::park(),
        Some(false) => thread::yield_now(),
        None => std::thread::yield_now(),
    }
}

/// Stands for a futex wait. False, at once, outside a model.
pub fn wait_while(word: &crate::atomic::AtomicU32, expected: u32) -> bool {
    while is_running() && word.load(Ordering::Relaxed) == expected {
        wait_for_change();
    }
    is_running()
}

/// Zeroed memory of the running loom thread's own. None outside a model.
pub fn thread_block<T>() -> Option<*const T> {
    const { assert!(size_of::<T>() <= size_of::<[u128; THREAD_BLOCK_WORDS]>()) };
    with_thread(|thread| thread.block.as_mut_ptr().cast_const().cast())
}

/// Runs `threads` on a new `T` in every way that needs at most `preemptions` preemptions, each time
/// followed by `check`. Only atomics go back to how they were: the threads must undo other changes.
pub fn explore<T: 'static>(preemptions: usize, make: fn() -> T, threads: &[fn(&T)], check: fn(&T)) {
    // Other tests would change the runtime's statics under this one.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    // The runtime's hook aborts without naming the test.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| drop(std::panic::take_hook()));

    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 10_000;
    // Loom overlooks an earlier thread's load if a later thread loads before it stores, so each
    // thread takes a turn at starting first.
    for first in (0..threads.len()).filter(|&first| first == 0 || !fn_addr_eq(threads[first - 1], threads[first])) {
        let order = [&threads[first..], &threads[..first]].concat();
        builder.check(move || {
            let order = order.clone();
            spawn(move || execute(make(), &order, check)).join().expect("a thread failed");
        });
    }
}

fn execute<T: 'static>(shared: T, threads: &[fn(&T)], check: fn(&T)) {
    let shared = Rc::new(shared);
    let spare = (0..MOST_WORDS).map(|_| AtomicU64::new(0)).collect();
    with_execution(|execution| *execution = Some(Execution { spare, ..Execution::default() }));
    let start = |&body: &fn(&T)| {
        let shared = shared.clone();
        spawn(move || body(&shared))
    };
    let others: Vec<_> = threads[1..].iter().map(start).collect();
    threads[0](&shared);
    others.into_iter().for_each(|other| other.join().expect("a thread failed"));
    check(&shared);
    with_execution(Option::take);
}

/// Loom's usual stack is too small for unoptimised code.
pub fn spawn(body: impl FnOnce() + 'static) -> thread::JoinHandle<()> {
    struct OnOneSystemThread<F>(F);
    // SAFETY: loom runs all its threads on the system thread that started the model.
    unsafe impl<F> Send for OnOneSystemThread<F> {}
    let body = OnOneSystemThread(body);
    thread::Builder::new().stack_size(32 * 1024).spawn(move || ({ body }.0)()).expect("loom has room for a thread")
}
