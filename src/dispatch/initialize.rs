//! `+initialize`: once for each class, superclass first, while other threads wait.
//!
//! A class is `INITIALIZED` only when it and all its superclasses have returned from the method.
//! Until then nothing is sendable from its cache, so every send comes here. The thread running
//! the method goes straight on. So does a thread whose wait would close a cycle of waiting threads.
//!
//! A method that leaves by `longjmp` is never seen to end, so it counts as running for ever.

use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Flags, Runtime, known};
use crate::sys::lock::{futex_wait, futex_wake};
use crate::sys::{Finally, fatal, thread, tsan};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Stands for a thread that a fork left behind.
const LOST_THREAD: usize = 0;

struct Progress {
    /// Each class whose method is running, and the thread that runs it.
    running: Vec<(ClassRef, usize)>,
    /// Each thread that is waiting, and the class that it waits for.
    waiting: Vec<(usize, ClassRef)>,
}

impl Progress {
    fn runner_of(&self, class: ClassRef) -> Option<usize> {
        self.running.iter().find(|&&(running, _)| running == class).map(|&(_, thread)| thread)
    }

    /// Whether `runner` is this thread, or waits for it, however indirectly.
    fn leads_back(&self, runner: usize) -> bool {
        let awaited = |&thread: &usize| self.runner_of(self.waiting.iter().find(|&&(waiter, _)| waiter == thread)?.1);
        std::iter::successors(Some(runner), awaited).any(|thread| thread == thread::id())
    }
}

static PROGRESS: Guarded<Progress> = Guarded::new(Progress { running: Vec::new(), waiting: Vec::new() });

/// Counts finished methods, for waiters to sleep on. ORDERING: changed under the runtime lock.
static FINISHED: AtomicU32 = AtomicU32::new(0);

/// Returns once this thread may call methods of `class`, a class or a metaclass. Runs user code.
#[inline]
pub fn ensure(class: ClassRef) {
    let is_ready = class.is_registered() && class.is(Flags::INITIALIZED);
    if !is_ready {
        initialize_ancestry(class.record().instance_class);
    }
    if tsan::is_present() {
        acquire_ancestry(class);
    }
}

#[cold]
fn acquire_ancestry(class: ClassRef) {
    class.record().instance_class.ancestry().for_each(|class| tsan::acquire(class.as_ptr()));
}

#[cold]
fn initialize_ancestry(class: ClassRef) {
    let pending: Vec<_> = class.ancestry().take_while(|class| !class.is(Flags::INITIALIZED)).collect();
    for class in pending.into_iter().rev() {
        if claim(class) {
            run(class);
        }
    }
}

/// Returns true if this thread is to run the method, after waiting for any other that runs it.
fn claim(class: ClassRef) -> bool {
    let mut runtime = Runtime::lock();
    while !class.is(Flags::RAN_INITIALIZE) {
        let progress = PROGRESS.get_mut(&mut runtime);
        match progress.runner_of(class) {
            None => {
                progress.running.push((class, thread::id()));
                return true;
            }
            Some(LOST_THREAD) => fatal!(
                "+[{class} initialize] was running on another thread when the process forked, so the child cannot use {class}"
            ),
            Some(runner) if progress.leads_back(runner) => return false,
            Some(_) => progress.waiting.push((thread::id(), class)),
        }
        let finished = FINISHED.load(Relaxed);
        drop(runtime);
        futex_wait(&FINISHED, finished, None);
        runtime = Runtime::lock();
        PROGRESS.get_mut(&mut runtime).waiting.retain(|&(waiter, _)| waiter != thread::id());
    }
    // A new superclass may have completed the ancestry since the method ran.
    settle(&mut runtime, class);
    false
}

/// A method that throws still counts as having run, as on other runtimes.
fn run(class: ClassRef) {
    let _finish = Finally(|| {
        let mut runtime = Runtime::lock();
        tsan::release(class.as_ptr());
        class.set(Flags::RAN_INITIALIZE);
        settle(&mut runtime, class);
        let progress = PROGRESS.get_mut(&mut runtime);
        progress.running.retain(|&(running, _)| running != class);
        if !progress.waiting.is_empty() {
            FINISHED.fetch_add(1, Relaxed);
            futex_wake(&FINISHED, i32::MAX);
        }
    });
    let method = class.metaclass().find_method(&mut Runtime::lock(), known::INITIALIZE);
    if let Some(method) = method {
        // SAFETY: `+initialize` takes no arguments.
        unsafe { method.call(class.as_object()) };
    }
}

/// Marks as `INITIALIZED` this class, and those below that were waiting only for it.
pub fn settle(runtime: &mut Runtime, class: ClassRef) {
    if class.superclass().is_some_and(|superclass| !superclass.is(Flags::INITIALIZED)) {
        return;
    }
    class.walk_tree(runtime, |_, class| {
        let is_due = class.is(Flags::RAN_INITIALIZE) && !class.is(Flags::INITIALIZED);
        if is_due {
            class.set(Flags::INITIALIZED);
            class.metaclass().set(Flags::INITIALIZED);
        }
        is_due
    });
}

/// Undoes [`settle`] for a class that is getting a superclass that is not ready. The caller refills the caches.
pub fn unsettle(runtime: &mut Runtime, class: ClassRef) {
    class.walk_tree(runtime, |_, class| {
        let was_settled = class.is(Flags::INITIALIZED) && !class.is(Flags::META);
        if was_settled {
            for half in [class, class.metaclass()] {
                half.update_flags(|flags| flags.with(Flags::INITIALIZED, false));
            }
        }
        was_settled
    });
}

/// In the child of a fork, where only the forking thread is left.
pub fn forget_other_threads() {
    let mut runtime = Runtime::lock();
    let progress = PROGRESS.get_mut(&mut runtime);
    progress.waiting.clear();
    for (_, runner) in progress.running.iter_mut().filter(|(_, runner)| *runner != thread::id()) {
        *runner = LOST_THREAD;
    }
}
