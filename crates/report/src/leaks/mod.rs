//! The report of lost objects and retain cycles. Read the files in this order.
//!
//! | Files | Job |
//! |---|---|
//! | `maps`, `malloc`, `roots` | what memory the program has |
//! | `index`, `plans`, `graph`, `snapshot` | every pointer to an object |
//! | `inference` | which of those pointers own |
//! | `lost`, `cycles`, `picture`, `why`, `census` | the answers |

mod census;
mod cycles;
mod graph;
mod index;
mod inference;
mod lost;
mod malloc;
mod maps;
mod picture;
mod plans;
mod roots;
mod snapshot;
mod why;

use crate::counted;
use crate::json::{Json, object};
use crate::output::Output;
use crate::process::{Process, Surroundings};
use crate::symbols::Symbols;
use graph::Graph;
use snapshot::Snapshot;

struct Analysis<'a> {
    process: &'a dyn Process,
    snapshot: Snapshot,
    /// Who owns whom, among the objects.
    owners: Graph,
    /// For each object, whether it may have an owner that is not in that graph.
    has_other_owner: Vec<bool>,
    /// For each node, whether a root leads to it.
    is_reachable: Vec<bool>,
}

impl<'a> Analysis<'a> {
    fn of(process: &'a dyn Process, surroundings: &Surroundings<'_>) -> Self {
        let snapshot = Snapshot::take(process, surroundings);
        let mut is_at_root = vec![surroundings.maps.is_err(); snapshot.node_count()];
        snapshot.roots.iter().for_each(|root| is_at_root[root.edge.target as usize] = true);
        let distances = snapshot.pointers.distances(&is_at_root);
        let owners = inference::owning_references(&snapshot, &distances);
        let is_reachable = distances.into_iter().map(|distance| distance != graph::NONE).collect();
        let counts = (0..)
            .zip(&snapshot.objects)
            .map(|(node, it)| if snapshot.plan(node).is_counted { it.owners } else { u32::MAX });
        let has_other_owner = owners.has_other_owner(counts.collect());
        Self { process, snapshot, owners, has_other_owner, is_reachable }
    }

    fn note_blind_spots(&self, surroundings: &Surroundings<'_>, output: &mut Output<'_>) {
        const CYCLES: &str = "cycles are found only through known references and plain arrays";
        match surroundings.maps {
            Err(reason) => output.note(&format!("{reason}, so no lost object is reported, and {CYCLES}")),
            Ok(_) if !self.snapshot.knows_malloc => output.note(&format!(
                "the blocks of this program's malloc cannot be told apart, so freed memory may hide lost objects, and {CYCLES}"
            )),
            Ok(_) => {}
        }
        if surroundings.maps.is_ok() && !surroundings.has_all_registers {
            output.note("another thread was not stopped, so an object that is only in its registers counts as lost");
        }
    }
}

/// Of the class that has `name`, or else of every kind.
pub fn count_live(process: &dyn Process, name: Option<&str>) -> usize {
    let snapshot = Snapshot::census(process);
    (0..snapshot.objects.len() as u32).filter(|&node| name.is_none_or(|name| snapshot.names(node)[0] == name)).count()
}

pub fn count_cycles(process: &dyn Process, surroundings: &Surroundings<'_>, output: &Output<'_>) -> usize {
    let analysis = Analysis::of(process, surroundings);
    cycles::find(&analysis, &mut Symbols::new(process.code()), output).0.iter().map(|cycle| cycle.count).sum()
}

/// What a report compares its live objects with.
pub enum Growth<'a> {
    Unwanted,
    /// None for the first report. Each leaves the next one's baseline here.
    Since(&'a mut Option<Vec<usize>>),
}

/// Returns how many problems count for the exit status.
pub fn report(
    process: &dyn Process,
    surroundings: &Surroundings<'_>,
    growth: Growth<'_>,
    output: &mut Output<'_>,
) -> usize {
    let (options, analysis) = (output.options, &Analysis::of(process, surroundings));
    let (snapshot, symbols) = (&analysis.snapshot, &mut Symbols::new(process.code()));
    let shows_lost = !options.quiet || options.fail_on_leaks || !options.history.is_empty();
    let lost = if shows_lost { lost::find(analysis, surroundings.forked_at, symbols, output) } else { <_>::default() };
    if shows_lost || !options.why.is_empty() {
        analysis.note_blind_spots(surroundings, output);
    }
    lost::report(analysis, &lost, symbols, output);

    let members = census::take(snapshot);
    if !options.quiet || options.live {
        census::report(snapshot, &members, symbols, output);
    }
    if let Growth::Since(baseline) = growth {
        *baseline = Some(census::report_growth(snapshot, &members, baseline.as_deref(), symbols, output));
    }
    drop(members);

    let (cycles, suppressed) = cycles::find(analysis, symbols, output);
    cycles.iter().for_each(|cycle| cycle.report(analysis, symbols, output));
    if let Some(file) = &options.graph {
        let dot = picture::draw(&cycles, &mut |code| symbols.place_of(code));
        picture::save(&dot, file, surroundings.forked_at != 0, output);
    }
    if !options.why.is_empty() && surroundings.maps.is_ok() {
        let chains = why::Chains::find(analysis, symbols);
        options.why.iter().for_each(|pattern| chains.report(pattern, symbols, output));
    }

    let total = cycles.iter().map(|cycle| cycle.count).sum();
    if !options.quiet {
        let lost_count = surroundings.maps.is_ok().then_some(lost.count);
        summarize(total, snapshot.objects.len(), lost_count, lost.suppressed + suppressed, output);
    }
    total + if options.fail_on_leaks { lost.count } else { 0 }
}

fn summarize(cycles: usize, live: usize, lost: Option<usize>, suppressed: usize, output: &mut Output<'_>) {
    let mut text = format!("{} among {}", counted(cycles, "retain cycle"), counted(live, "live object"));
    text += &lost.map_or_else(String::new, |lost| format!("; {lost} lost"));
    if suppressed != 0 {
        text += &format!("; {suppressed} suppressed");
    }
    let record = object! {
        "cycles": cycles,
        "live_objects": live,
        "lost_objects": lost.map_or(Json::Null, Json::from),
        "suppressed": suppressed,
    };
    output.add("leak-summary", &(text + "\n"), record);
}
