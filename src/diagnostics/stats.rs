//! Counts of sends and allocations, and the memory that the runtime uses for itself.

use super::report::json::{Json, object};
use super::report::{self, counted};
use super::{for_each_class, lasting_name};
use crate::dispatch::cache;
use crate::model::events::Contents;
use crate::model::record::ClassRecord;
use crate::model::selector::Selectors;
use crate::model::{ClassRef, Flags, Runtime, Sel, known};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, Text, new_map};

const MOST_ROWS: usize = 20;

#[derive(Clone, Copy)]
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
    TALLIES.lock().0.is_empty()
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

/// For a program that allocates its own objects: how often each class was asked for one.
fn allocation_requests(sends: &[Tally]) -> Vec<Tally> {
    let mut requests: Vec<Tally> = Vec::new();
    for tally in sends {
        // One usually leads to the other, and the most sent comes first.
        let is_request = [known::ALLOC, known::ALLOC_WITH_ZONE].iter().any(|&it| tally.message == Some(('+', it)));
        if is_request && !requests.iter().any(|known| known.class == tally.class) {
            requests.push(Tally { message: None, ..*tally });
        }
    }
    requests
}

/// Adds a table to `text`, and returns its total and its rows.
#[cold]
fn table(text: &mut String, tallies: &[Tally], noun: &str, heading: &str) -> (usize, Vec<Json>) {
    let total = tallies.iter().map(|tally| tally.count).sum();
    *text += &format!("  {}; {heading}:\n", counted(total, noun));
    let row = |&Tally { class, message, count, bytes }: &Tally| {
        let name = message.map_or_else(|| class.to_string(), |(sign, selector)| format!("{sign}[{class} {selector}]"));
        let size = if bytes == 0 { String::new() } else { format!(" ({bytes} bytes)") };
        *text += &format!("  {count:>10}  {name}{size}\n");
        match message {
            Some(_) => object! { "send": name, "count": count },
            None => {
                object! { "class": name, "count": count, "bytes": if bytes == 0 { Json::Null } else { bytes.into() } }
            }
        }
    };
    (total, tallies.iter().take(MOST_ROWS).map(row).collect())
}

#[cold]
fn own_memory(text: &mut String) -> Json {
    let (mut classes, mut records, mut caches) = (0, 0, 0);
    for_each_class(&mut Runtime::lock(), &mut |_, class| {
        classes += usize::from(!class.is(Flags::META));
        records += size_of::<ClassRecord>();
        caches += cache::bytes(class);
    });
    let (selectors, names) = Selectors::lock().usage();
    *text += &format!(
        "  the runtime's own memory, in bytes:\n  {records:>10}  records of {classes} classes\n  {caches:>10}  \
        method caches\n  {names:>10}  records of {selectors} selectors\n"
    );
    object! {
        "classes": classes,
        "class_bytes": records,
        "cache_bytes": caches,
        "selectors": selectors,
        "selector_bytes": names,
    }
}

#[cold]
pub fn report() {
    let tallies = TALLIES.lock().0.values().copied().collect();
    let tallies = report::largest_first(tallies, |tally: Tally| tally.count);
    let (sends, mut allocations): (Vec<_>, Vec<_>) = tallies.into_iter().partition(|tally| tally.message.is_some());
    let is_by_request = allocations.is_empty();
    if is_by_request {
        allocations = allocation_requests(&sends);
    }
    let mut text = String::from("statistics:\n");
    let (send_count, most_sent) = table(&mut text, &sends, "send", "the most sent");
    let heading =
        if is_by_request { "judging by +alloc and +allocWithZone:, the most allocated" } else { "the most allocated" };
    let (allocation_count, most_allocated) = table(&mut text, &allocations, "allocation", heading);
    let record = object! {
        "sends": send_count,
        "most_sent": most_sent,
        "allocations": allocation_count,
        "allocations_inferred": is_by_request,
        "most_allocated": most_allocated,
        "memory": own_memory(&mut text),
    };
    report::write("statistics", &text, record);
}
