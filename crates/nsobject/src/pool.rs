//! The class `NSAutoreleasePool`: an object around a token of the runtime's pool stack.
//!
//! A pool object is the first thing in its own pool. So one that is abandoned, by an exception or
//! by its thread's exit, is freed when its contents are released.

use std::ffi::c_void;
use std::ptr;

use crate::metadata::{Ivar, IvarList};
use crate::object::{self, nothing};
use crate::runtime::{self, Class, Id, Sel, refuse};
use crate::selectors::Message;

class! {
    pub class CLASS = "NSAutoreleasePool",
    class_methods: methods![AddObject => add_object],
    {
        superclass: &raw mut object::CLASS,
        instance_size: -(size_of::<Token>() as isize),
        ivars: (&raw mut IVARS).cast(),
        methods: methods![
            ArcCompatiblePool => nothing,
            WarnsWithoutPool => nothing,
            Init => init,
            AddObject => add_object,
            Drain => drain,
            Release => release,
            Retain => cannot_be_shared,
        ],
    }
}

/// Null before `-init`.
type Token = *mut c_void;

/// Takes the token's place once the pool is being popped.
const POPPING: Token = ptr::without_provenance_mut(usize::MAX);

#[repr(C)]
struct Pool {
    isa: Class,
    token: Token,
}

static mut TOKEN_OFFSET: i32 = 0;
static mut IVARS: IvarList<1> = IvarList::new([Ivar::new::<Token>(c"_token", c"^v", &raw mut TOKEN_OFFSET)]);

unsafe extern "C-unwind" fn init(this: Id, _: Sel) -> Id {
    // SAFETY: the receiver is a pool, which only its own thread uses.
    unsafe { (*this.as_ptr().cast::<Pool>()).token = runtime::objc_autoreleasePoolPush() };
    // SAFETY: the pool takes the reference that +alloc made, and `release` ignores it there.
    unsafe { runtime::objc_autorelease(this) }
}

unsafe extern "C-unwind" fn add_object(_: Id, _: Sel, object: Id) {
    // SAFETY: the sender gives up a reference that it owns.
    unsafe { runtime::objc_autorelease(object) };
}

unsafe extern "C-unwind" fn drain(this: Id, _: Sel) {
    // SAFETY: -release returns nothing, and the sender gives up the pool.
    unsafe { this.send(Message::Release) }
}

unsafe extern "C-unwind" fn release(this: Id, _: Sel) {
    // SAFETY: the receiver is a pool, which only its own thread uses.
    let token = unsafe { (&raw mut (*this.as_ptr().cast::<Pool>()).token).replace(POPPING) };
    if token == POPPING {
        return;
    }
    // SAFETY: -init pushed the token on this thread, and the pool has exactly one owner.
    unsafe {
        if !token.is_null() {
            runtime::objc_autoreleasePoolPop(token);
        }
        runtime::objc_release_fast_np(this);
    }
}

extern "C-unwind" fn cannot_be_shared(this: Id, message: Sel) -> Id {
    refuse(this, message, c"forbidden message")
}
