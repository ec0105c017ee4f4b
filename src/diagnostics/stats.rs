//! Counts sends and allocations.

use super::{for_each_class, is_reentered, lasting_name};
use crate::dispatch::cache;
use crate::model::events::Contents;
use crate::model::record::ClassRecord;
use crate::model::selector::Selectors;
use crate::model::{ClassRef, Flags, Runtime, Sel};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, Text, new_map};
use objc_report::analysis::Analysis;
use objc_report::output::Output;
use objc_report::statistics::{self, OwnMemory};

struct Tally {
    /// A name, since the class may be gone by the time of the report.
    class: Text<'static>,
    /// A sign and a selector, or None for allocations.
    message: Option<(char, Sel)>,
    count: usize,
    bytes: usize,
}

/// By the address of a class's name, then zero or a selector's key with its low bit set for `+`.
pub struct Tallies(Map<(usize, usize), Tally>);

pub static TALLIES: Mutex<Tallies> = Mutex::new(Rank::Leaf, Tallies(new_map()));

fn add(class: Text<'static>, message: Option<(char, Sel)>, bytes: usize) {
    let key = (class.address(), message.map_or(0, |(sign, selector)| selector.key() | usize::from(sign == '+')));
    let tallies = &mut TALLIES.lock().0;
    let tally = tallies.entry(key).or_insert(Tally { class, message, count: 0, bytes: 0 });
    tally.count += 1;
    tally.bytes += bytes;
}

pub fn is_empty() -> bool {
    !is_reentered() && TALLIES.lock().0.is_empty()
}

pub fn count_send(class: ClassRef, selector: Sel) {
    add(lasting_name(class.visible()), Some((class.sign(), selector.canonical())), 0);
}

pub fn count_allocation(contents: Contents, size: usize) {
    static BLOCK: Text<'static> = Text::new(c"block");
    static VARIABLE: Text<'static> = Text::new(c"__block variable");
    let name = match contents {
        Contents::Instance(class) => lasting_name(class.visible()),
        Contents::Block => BLOCK,
        Contents::Variable => VARIABLE,
    };
    add(name, None, size);
}

#[cold]
pub fn report(analysis: &Analysis, output: &mut Output<'_>) {
    let mut tallies = Vec::new();
    for &Tally { class, message, count, bytes } in TALLIES.lock().0.values() {
        let message = message.map(|(sign, selector)| (sign, selector.to_string()));
        tallies.push(statistics::Tally { class: class.to_string(), message, count, bytes });
    }
    let mut memory = OwnMemory::default();
    for_each_class(&mut Runtime::lock(), &mut |_, class| {
        memory.classes += usize::from(!class.is(Flags::META));
        memory.class_bytes += size_of::<ClassRecord>();
        memory.cache_bytes += cache::bytes(class);
    });
    (memory.selectors, memory.selector_bytes) = Selectors::lock().usage();
    (analysis.report_statistics)(&tallies, &memory, output);
}
