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
use crate::sys::{Finally, Map, new_map, per_thread};
use std::cell::Cell;
use std::collections::VecDeque;

struct Load {
    class: ClassRef,
    method: &'static Method,
    is_in_pool: bool,
    dialect: Dialect,
}

struct Queues {
    /// None stands for the class's next entry in `early_categories`, if that has not run yet.
    classes: VecDeque<(ClassRef, Option<Load>)>,
    /// Those that run before any `+load` of a subclass. No class has an empty queue here.
    early_categories: Map<ClassRef, VecDeque<Load>>,
    categories: VecDeque<Load>,
    /// With a category's record, or zero for the class itself.
    callbacks: VecDeque<(ClassRef, usize)>,
}

impl Queues {
    fn next_load(&mut self) -> Option<Load> {
        while let Some(&(class, _)) = self.classes.front() {
            let superclasses = class.ancestry().skip(1).take_while(|_| !self.early_categories.is_empty());
            if let Some(highest) = superclasses.filter(|above| self.early_categories.contains_key(above)).last() {
                return self.next_early_category(highest);
            }
            if let Some(load) = self.classes.pop_front()?.1.or_else(|| self.next_early_category(class)) {
                return Some(load);
            }
        }
        self.categories.pop_front()
    }

    fn next_early_category(&mut self, class: ClassRef) -> Option<Load> {
        let loads = self.early_categories.get_mut(&class)?;
        let load = loads.pop_front();
        if loads.is_empty() {
            self.early_categories.remove(&class);
        }
        load
    }
}

const EMPTY: Queues = Queues {
    classes: VecDeque::new(),
    early_categories: new_map(),
    categories: VecDeque::new(),
    callbacks: VecDeque::new(),
};

static QUEUES: Guarded<Queues> = Guarded::new(EMPTY);

fn load_of(class: ClassRef, members: &Members) -> Option<Load> {
    Some(Load { class, method: members.load_method()?, is_in_pool: members.loads_in_pool, dialect: members.dialect })
}

pub fn queue_class(runtime: &mut Runtime, class: ClassRef, members: &Members) {
    let queues = QUEUES.get_mut(runtime);
    queues.classes.extend(load_of(class, members).map(|load| (class, Some(load))));
    queues.callbacks.extend(LOAD_CALLBACK.get().map(|_| (class, 0)));
}

pub fn queue_category(runtime: &mut Runtime, class: ClassRef, members: &Members, record: Option<usize>) {
    let queues = QUEUES.get_mut(runtime);
    match load_of(class, members) {
        Some(load) if load.dialect.has(Behaviour::CategoriesLoadBeforeSubclasses) => {
            queues.classes.push_back((class, None));
            queues.early_categories.entry(class).or_default().push_back(load);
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
    while let Some(load) = next(Queues::next_load) {
        load.run();
    }
    while let Some((class, record)) = next(|queues| queues.callbacks.pop_front()) {
        if let Some(callback) = LOAD_CALLBACK.get() {
            callback(class, std::ptr::with_exposed_provenance_mut(record));
        }
    }
}
