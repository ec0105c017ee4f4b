//! Version 1.28's `NSTimer` never releases its block. This makes `-invalidate` do so, as it does in
//! later versions, which then find nothing left to release.

use super::replace_own_method;
use crate::memory::{accessor, release, retain};
use crate::model::hooks::Hook;
use crate::model::object::Variable;
use crate::model::{Imp, Object, Runtime, Sel, registry};
use crate::sys::{Finally, Text};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

type Original = Hook<extern "C-unwind" fn(Object, Sel)>;

static FIRE: Original = Hook::unset();
static INVALIDATE: Original = Hook::unset();
// ORDERING: set before the methods that read it are published.
static BLOCK_OFFSET: AtomicIsize = AtomicIsize::new(0);

pub fn mend() -> Option<()> {
    let class = registry::class_named(c"NSTimer")?;
    let offset = class.find_ivar(&Runtime::lock(), Text::new(c"_block"))?.offset();
    BLOCK_OFFSET.store(offset, Relaxed);
    for (name, original, code) in [(c"fire", &FIRE, fire as _), (c"invalidate", &INVALIDATE, invalidate as _)] {
        // SAFETY: neither method takes arguments.
        let keep_original = |imp: Imp| _ = original.replace(Some(unsafe { imp.cast() }));
        replace_own_method(class, Sel::register(name), Imp::of(code), keep_original)?;
    }
    Some(())
}

fn block_of(timer: Object) -> &'static Variable {
    // SAFETY: that is the ivar's offset, and a block is an object.
    unsafe { timer.variable_at(BLOCK_OFFSET.load(Relaxed)) }
}

/// The block may invalidate its own timer.
extern "C-unwind" fn fire(timer: Object, selector: Sel) {
    let block = accessor::load_retained(block_of(timer));
    let _release = Finally(|| release(block));
    FIRE.get().into_iter().for_each(|original| original(timer, selector));
}

/// The timer's target or user info, which the original releases, may be its last owner.
extern "C-unwind" fn invalidate(timer: Object, selector: Sel) {
    let owned = retain(Some(timer));
    let _release = Finally(|| release(owned));
    INVALIDATE.get().into_iter().for_each(|original| original(timer, selector));
    release(accessor::take(block_of(timer)));
}
