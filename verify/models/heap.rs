//! An object that is freed on one thread, against a weak load and the reuse of its slot on others.

use crate::runtime::*;
use std::model::{Cell, explore};
use std::rc::Rc;
use std::sync::OnceLock;

/// Gives these objects a slab of their own.
const EXTRA_BYTES: usize = 200;

struct Scene {
    class: Handle,
    object: Handle,
    /// Stands for the contents of the object's slot. Loom fails a model in which two threads touch
    /// it with nothing to order them.
    contents: Rc<Cell<&'static str>>,
    weak: Variable,
}

impl Scene {
    fn new() -> Self {
        let class = new_class(0);
        add_action_method(class, c"dealloc");
        // Every execution must take the same path, so the slab keeps one slot lent and several free.
        static KEPT: OnceLock<Handle> = OnceLock::new();
        KEPT.get_or_init(|| class_createInstance(class, EXTRA_BYTES));
        let [object, spares @ ..] = [(); 4].map(|()| class_createInstance(class, EXTRA_BYTES));
        spares.into_iter().for_each(|spare| _ = object_dispose(spare));
        objc_release(objc_retain(object));
        let scene = Self { class, object, contents: Rc::new(Cell::new("first")), weak: Variable::default() };
        let contents = scene.contents.clone();
        set_action(object, move || {
            contents.set("freed");
            object_dispose(object);
        });
        objc_storeWeak(&scene.weak, object);
        scene
    }

    fn release(&self) {
        objc_release(self.object);
    }

    fn load(&self) {
        if objc_loadWeakRetained(&self.weak) != 0 {
            assert_eq!(self.contents.get(), "first");
            self.release();
        }
    }

    fn allocate(&self) {
        let (next, weak) = (class_createInstance(self.class, EXTRA_BYTES), Variable::default());
        objc_storeWeak(&weak, next);
        if next == self.object {
            assert_eq!(self.contents.get(), "freed");
            self.contents.set("second");
        }
        assert_eq!(object_getRetainCount_np(next), 1);
        object_dispose(next);
    }

    fn has_ended(&self) {
        assert_ne!(self.contents.get(), "first");
        assert_eq!(objc_loadWeakRetained(&self.weak), 0);
    }
}

#[test]
fn a_freed_slot_is_reused_after_its_object_and_never_reached_by_an_old_reference() {
    explore(2, Scene::new, &[Scene::release, Scene::load, Scene::allocate], Scene::has_ended);
}
