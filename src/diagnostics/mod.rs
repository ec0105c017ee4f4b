//! Finds leaks, cycles, zombies and other mistakes in a running program; see `docs/diagnostics.md`.
//!
//! It observes the layers below through `model::events`, and none of them calls it.

mod checks;
pub mod foundation;
pub mod leaks;
mod live;
mod observer;
mod options;
mod peek;
mod report;
mod sends;
mod sites;
mod stack;
mod stats;
pub mod tracing;
mod zombies;

pub use report::forget_findings;

use crate::edit::hierarchy;
use crate::memory::allocation;
use crate::model::{ClassRef, Flags, Runtime, Sel, events, registry};
use crate::sys::fork::LockSet;
use crate::sys::image::PINNED;
use crate::sys::lock::RawLock;
use crate::sys::{Text, fatal, keep_errno, setting};
use options::Options;
use report::json::object;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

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
        report::open(path).map_err(|error| format!("cannot write to {}: {error}", path.display()))?;
    }
    if new.zombies {
        zombies::start(&mut Runtime::lock());
    }
    if new.tracks_objects() || new.stats {
        allocation::start_watching();
    }
    // ORDERING: the release half pairs with `options`.
    if ptr::eq(OPTIONS.swap(Box::leak(Box::new(new)), AcqRel), &OFF) {
        report::source_lines::load();
        // Unlike `atexit`, this is tied to no library, so it runs after all their destructors.
        on_exit(finish, ptr::null_mut());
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

/// How many mistakes the checks have reported.
#[cold]
pub fn count_findings() -> usize {
    checks::settle();
    report::count_findings()
}

/// Writes what is due at exit, and returns how many problems there are.
#[cold]
pub fn report() -> usize {
    let (options, _guard) = (options(), report::defer_cancellation());
    let findings = count_findings();
    if options.stats {
        stats::report();
    }
    if let Some(reason) = leaks::blind_spot().filter(|_| options.tracks_objects() && !options.quiet) {
        report::write("note", &format!("note: {reason}\n"), object! { "message": reason });
    }
    findings + if options.leaks { leaks::report() } else { 0 }
}

extern "C" fn finish(_status: c_int, _: *mut c_void) {
    // A shell or another child that merely inherited the switches has nothing to say.
    let has_images = !PINNED.lock().is_empty();
    if !has_images && live::LIVE.lock().total == 0 && stats::is_empty() && count_findings() == 0 {
        return;
    }
    if report() != 0
        && let Some(code) = options().error_exit_code
    {
        // SAFETY: glibc goes on with the remaining handlers and flushes, and ends with the new status.
        unsafe { libc::exit(code.into()) };
    }
}

/// Visits every class and metaclass under a root that has a name, hidden ones too.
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

/// For `fork`. They are leaves, and none nests in another.
pub struct Locks;

impl LockSet for Locks {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        let locks = [
            checks::CHECKS.raw(),
            live::LIVE.raw(),
            report::source_lines::IN_USE.raw(),
            sites::SITES.raw(),
            stats::TALLIES.raw(),
            tracing::TRACING.raw(),
            zombies::QUARANTINE.raw(),
        ];
        locks.into_iter().for_each(visit);
    }
}
