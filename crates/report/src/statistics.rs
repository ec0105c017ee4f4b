//! Counts of sends and allocations, and the memory that the runtime uses for itself.

use crate::json::{Json, object};
use crate::output::Output;
use crate::{counted, largest_first};

const MOST_ROWS: usize = 20;

pub struct Tally {
    pub class: String,
    /// A sign and a selector, or None for allocations.
    pub message: Option<(char, String)>,
    pub count: usize,
    pub bytes: usize,
}

#[derive(Default)]
pub struct OwnMemory {
    pub classes: usize,
    pub class_bytes: usize,
    pub cache_bytes: usize,
    pub selectors: usize,
    pub selector_bytes: usize,
}

/// For a program that allocates its own objects: how often each class was asked for one.
fn allocation_requests<'a>(sends: &[&'a Tally]) -> Vec<&'a Tally> {
    let mut requests: Vec<&Tally> = Vec::new();
    for tally in sends {
        // One usually leads to the other, and the most sent comes first.
        let is_request = matches!(&tally.message, Some(('+', name)) if name == "alloc" || name == "allocWithZone:");
        if is_request && !requests.iter().any(|known| known.class == tally.class) {
            requests.push(tally);
        }
    }
    requests
}

/// Adds a table to `text`, and returns its total and its rows.
fn table(text: &mut String, tallies: &[&Tally], noun: &str, heading: &str) -> (usize, Vec<Json>) {
    let total = tallies.iter().map(|tally| tally.count).sum();
    *text += &format!("  {}; {heading}:\n", counted(total, noun));
    let row = |&&Tally { ref class, ref message, count, bytes }: &&Tally| {
        let send = message.as_ref().filter(|_| noun == "send").map(|(sign, name)| format!("{sign}[{class} {name}]"));
        let size = if bytes == 0 { String::new() } else { format!(" ({bytes} bytes)") };
        *text += &format!("  {count:>10}  {}{size}\n", send.as_ref().unwrap_or(class));
        let bytes = if bytes == 0 { Json::Null } else { bytes.into() };
        match send {
            Some(send) => object! { "send": send, "count": count },
            None => object! { "class": class.as_str(), "count": count, "bytes": bytes },
        }
    };
    (total, tallies.iter().take(MOST_ROWS).map(row).collect())
}

fn own_memory(text: &mut String, memory: &OwnMemory) -> Json {
    let &OwnMemory { classes, class_bytes, cache_bytes, selectors, selector_bytes } = memory;
    *text += &format!(
        "  the runtime's own memory, in bytes:\n  {class_bytes:>10}  records of {classes} classes\n  \
        {cache_bytes:>10}  method caches\n  {selector_bytes:>10}  records of {selectors} selectors\n"
    );
    object! {
        "classes": classes,
        "class_bytes": class_bytes,
        "cache_bytes": cache_bytes,
        "selectors": selectors,
        "selector_bytes": selector_bytes,
    }
}

pub fn report(tallies: &[Tally], memory: &OwnMemory, output: &mut Output<'_>) {
    let (sends, mut allocations): (Vec<_>, Vec<_>) =
        largest_first(tallies, |tally| tally.count).partition(|tally| tally.message.is_some());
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
        "memory": own_memory(&mut text, memory),
    };
    output.add("statistics", &text, record);
}
