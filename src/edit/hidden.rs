//! Hidden classes, which give one object methods of its own. `object_getClass` skips them.

use super::{hierarchy, pair};
use crate::memory::association::{self, Private};
use crate::memory::{counter::Keeper, instance, retain};
use crate::model::{ClassRef, Counting, Flags, Id, Object, Runtime};
use crate::sys::fatal;

/// A hidden class gets no `+initialize` of its own.
fn make(superclass: ClassRef, prototype: Id) -> Private {
    let flags = Flags::HIDDEN | Flags::RAN_INITIALIZE | Flags::MAY_HAVE_ASSOCIATIONS;
    let flags = flags.with(Flags::WATCHED_DEALLOC, superclass.is(Flags::WATCHED_DEALLOC));
    let class = pair::make(&mut Runtime::lock(), Some(superclass), superclass.name(), 0, flags);
    let class = class.unwrap_or_else(|| fatal!("out of memory for a hidden subclass of {superclass}"));
    // SAFETY: this is called as the class's one instance is destroyed; clones have kept it alive.
    Private { class, prototype, dispose: |class| unsafe { pair::free(class) } }
}

/// The class that holds methods for this object alone, made on first use. None for an object that
/// cannot have one: a tagged pointer, a block or a constant.
pub fn class_of(object: Object) -> Option<ClassRef> {
    let current = object.try_class().filter(|_| !object.is_tagged())?;
    if current.is(Flags::META) {
        return Some(current);
    }
    if Keeper::of(object, current).is_nobody() || current.flags().counting() == Counting::HeapBlock {
        return None;
    }
    let hidden = association::private_class_or_insert(object, || make(current, None));
    if hidden != current {
        // `object_setClass` may have moved the object since its hidden class was made.
        if hidden.superclass() != Some(current) {
            hierarchy::set_superclass(hidden, current);
        }
        object.replace_isa(hidden.as_ptr());
    }
    Some(hidden)
}

/// A new object that inherits the prototype's own methods and associations. Runs user code.
pub fn clone(prototype: Object) -> Id {
    let inherited = class_of(prototype).filter(|class| !class.is(Flags::META))?;
    let clone = instance::create(inherited, 0)?;
    let prototype = retain(Some(prototype));
    clone.replace_isa(association::private_class_or_insert(clone, || make(inherited, prototype)).as_ptr());
    Some(clone)
}
