//! Moves the runtime's own classes below those of a framework, once that has been loaded.

use super::{builtin, hierarchy, methods};
use crate::compat::{block_classes, objfw};
use crate::memory::counter::own_counter;
use crate::model::protocol::PROTOCOL_CLASS;
use crate::model::{ClassRef, Flags, Imp, Object, Protocol, Runtime, Sel, registry};
use crate::sys::Text;
use std::ffi::{CStr, c_void};

/// Called when an image or a source file has been loaded. It must run no user code, since the rest
/// of the framework's files may be still to come.
pub fn after_loading() {
    adopt_protocols();
    if objfw::lost_its_block_classes() {
        adopt_objfw_blocks();
    }
}

/// Leaves alone any that a category has given the class.
fn add_methods(class: ClassRef, rows: &[(&CStr, &CStr, *const c_void)]) {
    for &(name, types, code) in rows {
        let selector = Sel::register(name);
        methods::add(&mut Runtime::lock(), class, selector, Imp::of(code), Some(Text::new(types)));
    }
}

/// Makes a protocol an `NSObject`, as in Apple's runtime, so that it can go wherever an object can.
fn adopt_protocols() {
    extern "C" fn itself(protocol: Object, _: Sel) -> Object {
        protocol
    }
    extern "C" fn nothing(_: Object, _: Sel) {}
    extern "C" fn most_owners(_: Object, _: Sel) -> usize {
        usize::MAX
    }
    /// Each image may hold its own copy of a protocol, and those are equal.
    extern "C" fn hash(protocol: Protocol, _: Sel) -> usize {
        protocol.canonical().address()
    }

    let class = PROTOCOL_CLASS.class();
    let Some(old_root) = class.superclass().filter(|&root| builtin::gives_way(root)) else { return };
    let is_root = |root: &ClassRef| root.superclass().is_none() && !root.is(Flags::DISPOSABLE);
    let Some(root) = registry::class_named(c"NSObject").filter(is_root) else { return };
    // Debian's Foundation would look for a count in front of the protocol.
    add_methods(
        class,
        &[
            (c"retain", c"@16@0:8", itself as _),
            (c"release", c"Vv16@0:8", nothing as _),
            (c"autorelease", c"@16@0:8", itself as _),
            (c"retainCount", c"Q16@0:8", most_owners as _),
            (c"copy", c"@16@0:8", itself as _),
            (c"copyWithZone:", c"@24@0:8^{_NSZone=}16", itself as _),
            (c"hash", c"Q16@0:8", hash as _),
        ],
    );
    keep_inherited(class, old_root, root);
    hierarchy::move_below(class, root);
}

/// Gives `class` the instance methods of `old_root` that `new_root` lacks, so that it loses none.
fn keep_inherited(class: ClassRef, old_root: ClassRef, new_root: ClassRef) {
    let runtime = &mut Runtime::lock();
    for method in old_root.state(runtime).methods.iter().collect::<Vec<_>>() {
        if new_root.find_method(runtime, method.name).is_none() {
            methods::add(runtime, class, method.name, method.imp(), method.types);
        }
    }
}

fn adopt_objfw_blocks() {
    /// `OFBlock`'s own method reads a count that the runtime's blocks do not have.
    extern "C" fn owners(block: Object, _: Sel) -> u32 {
        own_counter(block).and_then(|counter| counter.state().owners().try_into().ok()).unwrap_or(u32::MAX)
    }

    if registry::class_named(c"OFBlock").is_some_and(builtin::give_blocks_a_root) {
        add_methods(block_classes::HEAP.class(), &[(c"retainCount", c"I16@0:8", owners as _)]);
        builtin::rename_blocks(&mut Runtime::lock(), [c"OFStackBlock", c"OFMallocBlock", c"OFGlobalBlock"]);
    }
}
