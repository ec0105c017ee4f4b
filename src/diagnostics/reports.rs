//! The reports that cover the whole process: on request, and as it ends.

use super::analyst::{Answer, Job, Reply, Subject, Turn};
use super::stack::Registers;
use super::{checks, findings, foundation, live, options, output, stats};
use crate::model::registry;
use crate::sys::image::PINNED;
use crate::sys::warning;
use objc_report::leaks::Growth;
use objc_report::output::Output;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

// ORDERING: a `Turn` orders its uses.
static HAS_MADE_LAST: AtomicBool = AtomicBool::new(false);

pub fn start_afresh() {
    HAS_MADE_LAST.store(false, Relaxed);
}

/// Why some or all of the program's objects are not recorded.
fn blind_spot() -> Option<&'static str> {
    // GNUstep hands the runtime its allocation and its pools together, or neither.
    if crate::compat::foundation::own_pools().is_some()
        && registry::class_named(c"NSObject").is_some()
        && !foundation::is_attached()
    {
        Some("this Foundation allocates its own objects, so their leaks, cycles and zombies cannot be seen")
    } else if live::now() == 0 {
        Some("the runtime allocated no object; any that the program allocates for itself cannot be seen")
    } else {
        None
    }
}

/// Returns how many problems it found.
#[cold]
pub fn compose(subject: &Subject<'_>, growth: Growth<'_>, output: &mut Output<'_>) -> usize {
    let options = output.options;
    if options.stats {
        stats::report(subject.analysis, output);
    }
    if let Some(reason) = blind_spot().filter(|_| options.tracks_objects() && !options.quiet) {
        output.note(reason);
    }
    if options.leaks && !subject.code.has_malloc && !options.quiet {
        output.note("a thread was stopped inside malloc or the dynamic loader, so frames lack their lines");
    }
    if options.leaks { (subject.analysis.report_leaks)(subject, &subject.surroundings(), growth, output) } else { 0 }
}

fn consult(turn: &Turn, job: &Job<'_>) -> Option<Answer> {
    turn.consult(job).inspect_err(|cause| warning!("the diagnostics have no report: {cause}")).ok()
}

/// None if no report is due, or it cannot be made.
pub(super) fn ask(turn: &Turn, caller: &Registers, is_last: bool) -> Option<Answer> {
    let options = options();
    if is_last && HAS_MADE_LAST.swap(true, Relaxed) || !options.tracks_objects() && !options.stats {
        return None;
    }
    let work = &|subject: &Subject<'_>| {
        let mut output = Output::new(options, subject.id);
        Reply { count: compose(subject, Growth::Unwanted, &mut output), text: output.bytes, words: Vec::new() }
    };
    consult(turn, &Job { caller: Some(caller), needs_roots: options.leaks, is_last, work })
}

/// How many mistakes the checks have reported.
#[cold]
pub fn count_findings() -> usize {
    if options().check {
        checks::settle();
    }
    findings::count()
}

/// Without a `caller`, it finds no roots.
fn count(caller: Option<Registers>, count: &dyn Fn(&Subject<'_>) -> usize) -> Option<usize> {
    let work = &|subject: &Subject<'_>| Reply { count: count(subject), ..Reply::default() };
    let (needs_roots, caller) = (caller.is_some(), caller.unwrap_or_default());
    consult(&Turn::take(), &Job { caller: Some(&caller), needs_roots, is_last: false, work }).map(|it| it.count())
}

/// `entry_point` is the running function that the program called.
#[cold]
pub fn count_cycles(entry_point: usize) -> Option<usize> {
    let caller = Some(Registers::of_caller_of(entry_point));
    count(caller, &|subject| (subject.analysis.count_cycles)(subject, &subject.surroundings(), &output::new()))
}

#[cold]
pub fn count_live(name: Option<&str>) -> Option<usize> {
    count(None, &|subject| (subject.analysis.count_live)(subject, name))
}

/// Writes what is due at exit, and returns how many problems there are.
#[cold]
pub fn report(entry_point: usize, is_last: bool) -> usize {
    let (findings, caller) = (count_findings(), Registers::of_caller_of(entry_point));
    // The turn ends first, so that a signal can end a write that nobody reads.
    let answer = ask(&Turn::take(), &caller, is_last);
    findings + answer.inspect(|answer| output::write(answer.text())).map_or(0, |answer| answer.count())
}

pub extern "C" fn at_exit(_status: c_int, _: *mut c_void) {
    // A shell or another child that merely inherited the switches has nothing to say.
    let has_images = PINNED.raw().is_mine() || !PINNED.lock().is_empty();
    if (has_images || live::now() != 0 || !stats::is_empty() || count_findings() != 0)
        && report((libc::exit as *const ()).addr(), true) != 0
        && let Some(code) = options().error_exit_code
    {
        // SAFETY: glibc goes on with the remaining handlers and flushes, and ends with the new status.
        unsafe { libc::exit(code.into()) };
    }
}
