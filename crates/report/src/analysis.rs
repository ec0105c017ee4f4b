//! The runtime reaches the analyses and the reports with stacks only through this table, so that its
//! shared library can leave them to `crates/analysis`.

use crate::finding::Finding;
use crate::leaks::{self, Growth};
use crate::output::Output;
use crate::process::{Code, Process, Surroundings};
use crate::statistics::{self, OwnMemory, Tally};
use std::any::TypeId;
use std::hash::BuildHasher;

pub struct Analysis {
    pub count_live: fn(&dyn Process, Option<&str>) -> usize,
    pub count_cycles: fn(&dyn Process, &Surroundings<'_>, &Output<'_>) -> usize,
    pub report_finding: fn(&Finding, &dyn Code, &mut Output<'_>) -> bool,
    pub report_leaks: fn(&dyn Process, &Surroundings<'_>, Growth<'_>, &mut Output<'_>) -> usize,
    pub report_statistics: fn(&[Tally], &OwnMemory, &mut Output<'_>),
}

pub static ANALYSIS: Analysis = Analysis {
    count_live: leaks::count_live,
    count_cycles: leaks::count_cycles,
    report_finding: Finding::report,
    report_leaks: leaks::report,
    report_statistics: statistics::report,
};

/// Differs with the compiler, its settings, and the version of this crate.
pub fn interface() -> u64 {
    foldhash::fast::FixedState::with_seed(0).hash_one(TypeId::of::<Analysis>())
}
