//! First messages that race.

use crate::runtime::*;
use std::model::{Cell, explore};
use std::rc::Rc;

/// A class whose `+initialize` counts its calls. Loom fails a model in which that count is read with
/// nothing to order the read after the method.
#[derive(Clone)]
struct Lazy {
    class: Handle,
    ping: Handle,
    calls: Rc<Cell<u32>>,
}

impl Lazy {
    fn new(superclass: Handle) -> Self {
        let class = new_class(superclass);
        add_action_method(object_getClass(class), c"initialize");
        let lazy =
            Self { class, ping: add_method(object_getClass(class), c"ping", 0x1000), calls: Rc::new(Cell::new(0)) };
        lazy.begin_by_using(&lazy);
        lazy
    }

    /// Has `+initialize` send a message to `other` before it counts the call.
    fn begin_by_using(&self, other: &Self) {
        let (calls, other) = (self.calls.clone(), other.clone());
        set_action(self.class, move || {
            other.send();
            calls.set(calls.get() + 1);
        });
    }

    fn send(&self) {
        objc_msg_lookup(self.class, self.ping);
    }

    fn is_initialized(&self) {
        assert_eq!(self.calls.get(), 1);
    }

    fn send_and_check(&self) {
        self.send();
        self.is_initialized();
    }
}

#[test]
fn it_runs_once_and_other_threads_wait() {
    explore(2, || Lazy::new(0), &[Lazy::send_and_check as _; 2], Lazy::is_initialized);
}

#[test]
fn a_shortcut_waits_like_a_message() {
    extern "C" fn no_instance() -> Handle {
        0
    }
    fn make() -> Lazy {
        let lazy = Lazy::new(0);
        add_method(object_getClass(lazy.class), c"alloc", no_instance as *const () as Handle);
        add_method(object_getClass(lazy.class), c"_TrivialAllocInit", 0x1000);
        lazy
    }
    fn allocate(lazy: &Lazy) {
        objc_alloc(lazy.class);
        lazy.is_initialized();
    }
    explore(1, make, &[Lazy::send_and_check, allocate], Lazy::is_initialized);
}

#[test]
fn a_subclass_waits_for_the_superclass_that_initialised_it() {
    fn make() -> [Lazy; 2] {
        let superclass = Lazy::new(0);
        let subclass = Lazy::new(superclass.class);
        superclass.begin_by_using(&subclass);
        [superclass, subclass]
    }
    fn send_and_check<const INDEX: usize>(pair: &[Lazy; 2]) {
        pair[INDEX].send();
        pair.iter().for_each(Lazy::is_initialized);
    }
    explore(1, make, &[send_and_check::<0>, send_and_check::<1>], send_and_check::<1>);
}

#[test]
fn two_classes_that_use_each_other_do_not_deadlock() {
    fn make() -> [Lazy; 2] {
        let pair = [Lazy::new(0), Lazy::new(0)];
        pair[0].begin_by_using(&pair[1]);
        pair[1].begin_by_using(&pair[0]);
        pair
    }
    explore(1, make, &[|pair| pair[0].send_and_check(), |pair| pair[1].send_and_check()], |pair| {
        pair.iter().for_each(Lazy::is_initialized);
    });
}
