//! Finds leaks, cycles, zombies and other mistakes in a running program; see `docs/objc-run.md`.
//!
//! It observes the layers below through `model::events`, and none of them calls it.

mod analyst;
mod captures;
mod checks;
mod code;
mod findings;
pub mod foundation;
mod helpers;
mod history;
mod listener;
mod live;
mod observer;
mod output;
mod peek;
mod privileges;
pub mod reports;
mod reuse;
mod sends;
mod signals;
mod sites;
mod source_lines;
mod stack;
mod stats;
pub mod tracing;
mod zombies;

use crate::edit::hierarchy;
use crate::memory::allocation;
use crate::model::{ClassRef, Flags, Runtime, Sel, events, registry};
use crate::sys::fork::LockSet;
use crate::sys::lock::RawLock;
use crate::sys::{Text, fatal, keep_errno, setting};
use objc_report::options::Options;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr};

const VARIABLE: &CStr = c"OBJC_DIAGNOSTICS";

static OFF: Options = Options::OFF;
static OPTIONS: AtomicPtr<Options> = AtomicPtr::new(ptr::from_ref(&OFF).cast_mut());

pub fn options() -> &'static Options {
    // SAFETY: options are never changed or freed. ORDERING: Acquire pairs with `enable`.
    unsafe { &*OPTIONS.load(Acquire) }
}

/// Reads the environment, unless the program has privileges that its user lacks.
pub fn start() {
    let _errno = keep_errno();
    if let Some(switches) = setting(VARIABLE)
        && let Err(error) = enable(switches.bytes())
    {
        fatal!("{}: {error}", Text::new(VARIABLE));
    }
}

/// Turns on more switches, or on an error none of them.
#[cold]
pub fn enable(switches: &[u8]) -> Result<(), String> {
    unsafe extern "C" {
        safe fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    let mut new = options().clone();
    new.add(switches)?;
    for path in new.output.iter().chain(&new.graph) {
        output::open(path).map_err(|error| format!("cannot write to {}: {error}", path.display()))?;
    }
    if new.zombies {
        zombies::start(&mut Runtime::lock());
    }
    if new.tracks_objects() && !options().tracks_objects() {
        analyst::note_start();
    }
    if new.tracks_objects() || new.stats {
        allocation::start_watching();
    }
    // ORDERING: the release half pairs with `options`.
    if ptr::eq(OPTIONS.swap(Box::leak(Box::new(new)), AcqRel), &OFF) {
        analyst::note_first_thread();
        helpers::load_analysis();
        source_lines::load();
        // Unlike `atexit`, this is tied to no library, so it runs after all their destructors.
        on_exit(reports::at_exit, ptr::null_mut());
    }
    observe();
    foundation::attach();
    Ok(())
}

/// Has every class decide again which fast paths it may take.
#[cold]
pub fn observe() {
    events::install(&observer::Diagnostics);
    let mut runtime = Runtime::lock();
    for_each_class(&mut runtime, &mut |runtime, class| {
        class.update_flags(|flags| flags);
        if class.superclass().is_none() {
            hierarchy::refill_caches(runtime, class);
        }
    });
}

// ORDERING: only the thread that sets it does anything.
static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

/// A shell or another child that merely inherited the switches gets no signal handler and no listener.
#[inline]
fn begin_with_first_object() {
    let options = options();
    if !HAS_BEGUN.load(Relaxed) && (options.tracks_objects() || options.stats) && !HAS_BEGUN.swap(true, Relaxed) {
        if options.leaks || options.stats {
            signals::catch();
        }
        listener::start();
    }
}

/// A forked child reports for itself.
pub fn start_afresh() {
    if !ptr::eq(options(), &OFF) {
        HAS_BEGUN.store(false, Relaxed);
        analyst::note_fork();
        findings::forget();
        reports::start_afresh();
        signals::note_process();
    }
}

/// Whether this is a signal handler that has interrupted the diagnostics, which then let its doings pass.
#[inline(never)]
fn is_reentered() -> bool {
    locks().into_iter().any(RawLock::is_mine)
}

/// Visits every class and metaclass under a root that has a name, hidden ones too.
#[inline(never)]
fn for_each_class(runtime: &mut Runtime, visit: &mut dyn FnMut(&mut Runtime, ClassRef)) {
    for root in registry::all_classes(runtime).into_iter().filter(|class| class.superclass().is_none()) {
        root.walk_tree(runtime, |runtime, class| {
            visit(runtime, class);
            true
        });
    }
}

/// A class made at run time takes its name with it when it is freed.
fn lasting_name(class: ClassRef) -> Text<'static> {
    if class.is(Flags::DISPOSABLE) { Sel::register(class.name().as_c_str()).name() } else { class.name() }
}

/// They are leaves, and none nests in another.
fn locks() -> [&'static RawLock; 7] {
    [
        checks::CHECKS.raw(),
        history::HISTORIES.raw(),
        sites::LISTS.raw(),
        source_lines::IN_USE.raw(),
        stats::TALLIES.raw(),
        tracing::TRACING.raw(),
        zombies::QUARANTINE.raw(),
    ]
}

/// For `fork`.
pub struct Locks;

impl LockSet for Locks {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        locks().into_iter().for_each(visit);
    }
}
