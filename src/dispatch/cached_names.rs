//! The names that some cache has held. A new method of any other name leaves every cache true, so
//! adding it need not visit the subclasses.

use crate::model::runtime::Guarded;
use crate::model::{Runtime, Sel};
use crate::sys::{Map, new_map};

static KEYS: Guarded<Map<usize, ()>> = Guarded::new(new_map());

pub(super) fn insert(runtime: &mut Runtime, selector: Sel) {
    KEYS.get_mut(runtime).insert(selector.key(), ());
}

pub fn contains(runtime: &Runtime, selector: Sel) -> bool {
    KEYS.get(runtime).contains_key(&selector.key())
}
