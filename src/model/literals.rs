//! Tells string literals from the other instances of their class.
//!
//! A literal lies in an image that stays mapped, so no object on its page is ever freed.

use super::shared_table::{Entry, SharedTable};
use super::{Object, Runtime};
use crate::sys::hash_of;

/// No page is smaller.
const PAGE: usize = 4096;

struct Page(usize);

impl Entry for Page {
    fn hash(&self) -> u32 {
        hash_of(self.0)
    }
}

/// Written under the runtime lock.
static PAGES: SharedTable<Page> = SharedTable::new();

pub fn add(_runtime: &mut Runtime, literal: Object) {
    if !include(literal) {
        PAGES.insert(Box::leak(Box::new(Page(literal.address() / PAGE))));
    }
}

pub fn include(object: Object) -> bool {
    let number = object.address() / PAGE;
    PAGES.find(hash_of(number), |page| page.0 == number).is_some()
}
