//! Reports a mistake at once, on the thread that makes it.

use super::code::ProgramCode;
use super::sites::List;
use super::{helpers, output, stack};
use objc_report::finding::Finding;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// ORDERING: it is only a number.
static FINDINGS: AtomicUsize = AtomicUsize::new(0);

pub fn count() -> usize {
    FINDINGS.load(Relaxed)
}

pub fn forget() {
    FINDINGS.store(0, Relaxed);
}

/// A mistake that this thread is making now.
#[cold]
pub fn here(kind: &'static str, object: usize, message: String) -> Finding {
    Finding::new(kind, List::of(&stack::callers()).number(), object, message)
}

#[cold]
pub fn report(finding: &Finding) {
    let (_guard, mut records) = (output::defer_cancellation(), output::new());
    let mut is_shown = true;
    // Reading debugging information takes more stack than a thread may have.
    stack::with_room(&mut || match helpers::analysis() {
        Ok(analysis) => is_shown = (analysis.report_finding)(finding, &ProgramCode::IN_FULL, &mut records),
        Err(reason) => finding.report_without_stacks(reason, &mut records),
    });
    if is_shown {
        FINDINGS.fetch_add(1, Relaxed);
        output::write(&records.bytes);
        crate::sys::debugger::objc_diagnostics_reported();
    }
}
