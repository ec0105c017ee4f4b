//! Readers of a method cache, against its fills, its growth and changes to methods.

use crate::runtime::*;
use std::model::explore;

// Implementations that are looked up and never called.
const FIRST: Handle = 0x1000;
const SECOND: Handle = 0x2000;
const REPLACEMENT: Handle = 0x3000;

/// An instance of an initialised subclass, which inherits two methods.
struct Scene {
    object: Handle,
    selectors: [Handle; 2],
    methods: [Handle; 2],
}

impl Scene {
    /// The cache has no table yet.
    fn cold() -> Self {
        let root = new_class(0);
        let selectors = [add_method(root, c"first", FIRST), add_method(root, c"second", SECOND)];
        let methods = selectors.map(|selector| class_getInstanceMethod(root, selector));
        let class = new_class(root);
        add_method(object_getClass(class), c"_TrivialAllocInit", FIRST);
        Self { object: objc_alloc(class), selectors, methods }
    }

    fn with_cached(count: usize) -> Self {
        let scene = Self::cold();
        (0..count).for_each(|index| _ = scene.look_up(index));
        scene
    }

    fn look_up(&self, index: usize) -> Handle {
        objc_msg_lookup(self.object, self.selectors[index])
    }

    fn look_up_both(&self) {
        assert_eq!([self.look_up(0), self.look_up(1)], [FIRST, SECOND]);
    }
}

#[test]
fn a_reader_sees_whole_tables_and_whole_entries() {
    explore(2, Scene::cold, &[Scene::look_up_both, Scene::look_up_both], Scene::look_up_both);
}

#[test]
fn a_fill_never_undoes_a_change() {
    fn replace(scene: &Scene) {
        method_setImplementation(scene.methods[0], REPLACEMENT);
        sees_replacement(scene);
    }
    fn sees_replacement(scene: &Scene) {
        assert_eq!(scene.look_up(0), REPLACEMENT);
    }
    fn never_goes_back(scene: &Scene) {
        let seen = [scene.look_up(0), scene.look_up(0)];
        assert!(matches!(seen, [FIRST, FIRST | REPLACEMENT] | [REPLACEMENT, REPLACEMENT]), "saw {seen:x?}");
    }
    explore(3, Scene::cold, &[never_goes_back, replace], sees_replacement);
    explore(3, || Scene::with_cached(1), &[never_goes_back, replace], sees_replacement);
}

/// A swizzled method reaches the original by sending its own name, and must not find itself.
#[test]
fn an_exchange_is_seen_whole() {
    fn exchange(scene: &Scene) {
        method_exchangeImplementations(scene.methods[0], scene.methods[1]);
    }
    fn follow<const START: usize>(scene: &Scene) {
        let before = [FIRST, SECOND];
        if scene.look_up(START) != before[START] {
            assert_eq!(scene.look_up(1 - START), before[START]);
        }
    }
    let is_exchanged = |scene: &Scene| assert_eq!([scene.look_up(0), scene.look_up(1)], [SECOND, FIRST]);
    explore(3, || Scene::with_cached(2), &[exchange, follow::<0>], is_exchanged);
    explore(3, || Scene::with_cached(2), &[exchange, follow::<1>], is_exchanged);
}
