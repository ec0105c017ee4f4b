//! Runs `+load` methods and `_objc_load_callback`, with no lock held.
//!
//! Classes are queued superclass first, and all go before any category, except in GCC's dialect. A
//! `+load` that opens another image works through the same queue, so the order holds there too.

use super::draft::Members;
use crate::compat::dialect::{Behaviour, Dialect};
use crate::memory::pool;
use crate::model::hooks::LOAD_CALLBACK;
use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Method, Runtime};
use crate::sys::{Finally, per_thread};
use std::cell::Cell;
use std::collections::VecDeque;

struct Load {
    class: ClassRef,
    method: &'static Method,
    is_in_pool: bool,
    dialect: Dialect,
}

struct Queues {
    classes: VecDeque<Load>,
    categories: VecDeque<Load>,
    /// With a category's record, or zero for the class itself.
    callbacks: VecDeque<(ClassRef, usize)>,
}

const EMPTY: Queues = Queues { classes: VecDeque::new(), categories: VecDeque::new(), callbacks: VecDeque::new() };

static QUEUES: Guarded<Queues> = Guarded::new(EMPTY);

fn load_of(class: ClassRef, members: &Members) -> Option<Load> {
    Some(Load { class, method: members.load_method()?, is_in_pool: members.loads_in_pool, dialect: members.dialect })
}

pub fn queue_class(runtime: &mut Runtime, class: ClassRef, members: &Members) {
    let queues = QUEUES.get_mut(runtime);
    queues.classes.extend(load_of(class, members));
    queues.callbacks.extend(LOAD_CALLBACK.get().map(|_| (class, 0)));
}

pub fn queue_category(runtime: &mut Runtime, class: ClassRef, members: &Members, record: Option<usize>) {
    let queues = QUEUES.get_mut(runtime);
    match load_of(class, members) {
        Some(load) if load.dialect.has(Behaviour::CategoriesLoadBeforeSubclasses) => {
            let is_subclass = |queued: &Load| queued.class != class && queued.class.is_kind_of(class);
            let place = queues.classes.iter().position(is_subclass).unwrap_or(queues.classes.len());
            queues.classes.insert(place, load);
        }
        load => queues.categories.extend(load),
    }
    queues.callbacks.extend(LOAD_CALLBACK.get().and(record).map(|record| (class, record)));
}

fn next<T>(take: impl FnOnce(&mut Queues) -> Option<T>) -> Option<T> {
    take(QUEUES.get_mut(&mut Runtime::lock()))
}

/// Whether this thread is inside a `+load` that nested ones wait for.
#[derive(Default)]
struct IsLoading(Cell<bool>);

impl Load {
    fn run(self) {
        let outer = self.dialect.has(Behaviour::NestedLoadWaits).then(per_thread::get::<IsLoading>);
        let was_loading = outer.as_ref().is_some_and(|outer| outer.0.replace(true));
        let _restore = Finally(|| outer.iter().for_each(|outer| outer.0.set(was_loading)));
        let token = self.is_in_pool.then(pool::push);
        // SAFETY: `+load` takes no arguments, and the token has just come from `push`.
        unsafe {
            self.method.call(self.class.as_object());
            token.into_iter().for_each(|token| pool::pop(token));
        }
    }
}

/// `dialect` is that of the image that has just been loaded.
pub fn run_pending(dialect: Dialect) {
    if dialect.has(Behaviour::NestedLoadWaits) && per_thread::existing::<IsLoading>().is_some_and(|outer| outer.0.get())
    {
        return;
    }
    while let Some(load) = next(|queues| queues.classes.pop_front().or_else(|| queues.categories.pop_front())) {
        load.run();
    }
    while let Some((class, record)) = next(|queues| queues.callbacks.pop_front()) {
        if let Some(callback) = LOAD_CALLBACK.get() {
            callback(class, std::ptr::with_exposed_provenance_mut(record));
        }
    }
}
