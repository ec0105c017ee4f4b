//! The last release, against other releases and against weak references.

use crate::runtime::*;
use std::model::{Cell, explore};
use std::rc::Rc;

/// An object, whose `-dealloc` counts its calls. Loom fails a model in which that count is touched
/// by two threads with nothing to order them.
struct Scene {
    object: Handle,
    deallocations: Rc<Cell<u32>>,
    weak: Box<Variable>,
}

fn object_of_new_class(counts_for_itself: bool) -> Handle {
    let class = new_class(0);
    add_action_method(class, c"dealloc");
    if counts_for_itself {
        add_method(class, c"retain", objc_retain_fast_np as *const () as Handle);
        add_method(class, c"release", objc_release_fast_np as *const () as Handle);
    }
    class_createInstance(class, 0)
}

/// A watcher's trampoline is assembly, which cannot see what a model stores. So make it beforehand.
fn make_dealloc_watcher() {
    let object = object_of_new_class(true);
    objc_storeWeak(&Variable::default(), object);
    objc_release(object);
}

impl Scene {
    fn new(counts_for_itself: bool, owners: usize) -> Self {
        if counts_for_itself {
            make_dealloc_watcher();
        }
        let object = object_of_new_class(counts_for_itself);
        objc_release(objc_retain(object));
        (1..owners).for_each(|_| _ = objc_retain(object));
        let deallocations = Rc::new(Cell::new(0));
        let counter = deallocations.clone();
        set_action(object, move || counter.set(counter.get() + 1));
        Self { object, deallocations, weak: Box::default() }
    }

    fn weakly_referenced(counts_for_itself: bool) -> Self {
        let scene = Self::new(counts_for_itself, 1);
        objc_storeWeak(&scene.weak, scene.object);
        scene
    }

    fn use_and_release(&self) {
        assert_eq!(self.deallocations.get(), 0);
        objc_release(self.object);
    }

    fn load(&self) {
        if objc_loadWeakRetained(&self.weak) != 0 {
            self.use_and_release();
        }
    }

    fn has_ended(&self) {
        assert_eq!((self.deallocations.get(), objc_loadWeakRetained(&self.weak)), (1, 0));
    }
}

#[test]
fn the_last_owner_sees_what_the_others_did() {
    explore(4, || Scene::new(false, 3), &[Scene::use_and_release as _; 3], Scene::has_ended);
}

#[test]
fn a_weak_load_never_revives_an_object() {
    let threads: &[fn(&Scene)] = &[Scene::use_and_release, Scene::load, Scene::load];
    explore(2, || Scene::weakly_referenced(false), threads, Scene::has_ended);
    explore(2, || Scene::weakly_referenced(true), threads, Scene::has_ended);
}

#[test]
fn a_move_and_a_store_leave_the_reference_in_one_place() {
    type Move = (Scene, Variable);
    fn store((scene, _): &Move) {
        objc_storeWeak(&scene.weak, scene.object);
    }
    fn take((scene, moved): &Move) {
        objc_moveWeak(moved, &scene.weak);
    }
    fn check((scene, moved): &Move) {
        let loaded = [objc_loadWeakRetained(&scene.weak), objc_loadWeakRetained(moved)];
        assert!(loaded == [scene.object, 0] || loaded == [0, scene.object]);
    }
    explore(3, || (Scene::new(false, 1), Variable::default()), &[store, take], check);
}

#[test]
fn a_variable_that_is_never_nil_never_reads_as_nil() {
    fn replace([old, new]: &[Scene; 2]) {
        objc_storeWeak(&old.weak, new.object);
        old.use_and_release();
    }
    fn load([old, _]: &[Scene; 2]) {
        let object = objc_loadWeakRetained(&old.weak);
        assert_ne!(object, 0);
        objc_release(object);
    }
    let make = || [Scene::weakly_referenced(false), Scene::new(false, 1)];
    explore(3, make, &[replace, load], |[_, new]| new.use_and_release());
}

#[test]
fn a_weak_reference_made_during_a_release_is_cleared() {
    fn become_weak(scene: &Scene) {
        objc_storeWeak(&scene.weak, scene.object);
        scene.use_and_release();
        scene.load();
    }
    explore(3, || Scene::new(false, 2), &[Scene::use_and_release, become_weak], Scene::has_ended);
    explore(3, || Scene::new(true, 2), &[Scene::use_and_release, become_weak], Scene::has_ended);
}
