//! Records the retains, releases and autoreleases of the classes that the user has named.

use super::sites::{self, List};
use super::{is_reentered, options};
use crate::model::ClassRef;
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, keep_errno, new_map};
use objc_report::history::{Entry, Operation};

/// By address.
pub static HISTORIES: Mutex<Map<usize, Vec<Entry>>> = Mutex::new(Rank::Leaf, new_map());

/// Returns whether the new instance of `class` at `address` has a history.
#[cold]
pub fn begin(address: usize, class: ClassRef, site: List) -> bool {
    let is_wanted = !is_reentered() && class.ancestry().any(|class| options().records_history_of(&class.to_string()));
    if is_wanted {
        HISTORIES.lock().insert(address, vec![Entry { operation: Operation::Allocate, site: site.number(), times: 1 }]);
    }
    is_wanted
}

#[cold]
pub fn add(address: usize, operation: Operation) {
    let (_errno, site) = (keep_errno(), sites::current().number());
    if !is_reentered()
        && let Some(entries) = HISTORIES.lock().get_mut(&address)
    {
        match entries.iter_mut().rfind(|entry| entry.site == site && entry.operation == operation) {
            Some(entry) => entry.times += 1,
            None => entries.push(Entry { operation, site, times: 1 }),
        }
    }
}

pub fn of(address: usize) -> Vec<Entry> {
    HISTORIES.lock().get(&address).cloned().unwrap_or_default()
}

#[cold]
pub fn take(address: usize) -> Vec<Entry> {
    (!is_reentered()).then(|| HISTORIES.lock().remove(&address)).flatten().unwrap_or_default()
}
