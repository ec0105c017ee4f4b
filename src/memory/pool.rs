//! Autorelease pools: one stack of objects for each thread, of which a pool is just a height.
//!
//! So a token stays good after it is popped, which Foundation's `-emptyPool` relies on. Where a
//! Foundation keeps pools of its own, these functions use those.

use super::counter::{Counter, Keeper};
use super::hand_off::Site;
use super::ownership::{on_heap_with, ready_class};
use super::{release, retain, stack_block};
use crate::compat::{foundation, objfw};
use crate::dispatch::{responds, send, send_with};
use crate::model::events::{self, Change, Event};
use crate::model::object::in_memory;
use crate::model::{ClassRef, Counting, Flags, Id, Object, known};
use crate::sys::thread::{self, PoolState, Stage};
use crate::sys::{fatal, likely, thread_exit, warning};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

const FIRST_CAPACITY: usize = 256;
/// A stack larger than this gives memory back as it empties.
const KEPT_CAPACITY: usize = 16 * 1024;

// A token is the signature, the thread's number, the stack's height, and whether it is outermost.
// No address looks like one.
const SIGNATURE: usize = 0xa5 << 56;
const SIGNATURE_MASK: usize = 0xff << 56;
const THREAD_SHIFT: u32 = 40;
const HEIGHT_MASK: usize = (1 << THREAD_SHIFT) - 1;
const OUTERMOST: usize = 1;

#[derive(Clone, Copy)]
struct Stack(&'static PoolState);

impl Stack {
    #[inline(always)]
    fn current() -> Self {
        Self(&thread::current().pool)
    }

    /// Must not be held while anything is pushed.
    #[inline(always)]
    fn objects(self) -> &'static [Object] {
        match self.0.len.get() {
            0 => &[],
            // SAFETY: the first `len` entries have been written.
            len => unsafe { std::slice::from_raw_parts(self.0.objects.get().cast(), len) },
        }
    }

    /// Fails if the stack is full or no pool is open.
    #[inline(always)]
    fn try_push(self, object: Object) -> bool {
        self.push_below(self.0.limit.get(), object)
    }

    #[inline(always)]
    fn push_below(self, limit: usize, object: Object) -> bool {
        let len = self.0.len.get();
        if len < limit {
            // SAFETY: no limit exceeds the capacity.
            unsafe { self.0.objects.get().cast::<Object>().add(len).write(object) };
            self.0.len.set(len + 1);
        }
        len < limit
    }

    fn push(self, object: Object) {
        while !self.push_below(self.0.capacity.get(), object) {
            if self.0.capacity.get() == 0 {
                thread_exit::arm();
            }
            self.resize(FIRST_CAPACITY.max(self.0.capacity.get() * 2));
        }
    }

    /// Clears the entry, which a leak checker would take for an owner.
    #[inline(always)]
    fn pop(self) -> Id {
        let top = self.0.len.get().checked_sub(1)?;
        self.0.len.set(top);
        // SAFETY: that entry has been written.
        unsafe { self.0.objects.get().cast::<Id>().add(top).replace(None) }
    }

    fn resize(self, capacity: usize) {
        // SAFETY: the pointer is null or from `realloc`, and the new size holds every entry.
        let objects = unsafe { libc::realloc(self.0.objects.get(), capacity * size_of::<Object>()) };
        if objects.is_null() {
            fatal!("out of memory for an autorelease pool of {capacity} objects");
        }
        self.0.objects.set(objects);
        self.0.capacity.set(capacity);
        self.set_open(self.0.is_open.get());
    }

    #[inline(always)]
    fn set_open(self, is_open: bool) {
        self.0.is_open.set(is_open);
        self.0.limit.set(if is_open { self.0.capacity.get() } else { 0 });
    }

    /// A `-dealloc` may push more, or pop pools of its own.
    #[inline(always)]
    fn drain_to(self, height: usize) {
        while self.0.len.get() > height {
            release(self.pop());
        }
        self.0.returned_to.set(0);
    }

    /// `kept` is an object that was autoreleased with no pool.
    fn warn_of_no_pool(self, kept: Object) {
        let is_quiet = foundation::is_loaded() || thread::current().stage.get() == Stage::Exiting;
        if !is_quiet && !self.0.has_warned.replace(true) && !objfw::is_loaded() {
            warning!(
                "the {} at {:p} was autoreleased with no pool in place, and is kept until the thread ends",
                kept.class().visible(),
                kept.as_ptr()
            );
        }
    }

    /// A result left with no pool is only a mistake once its caller has failed to claim it.
    fn warn_of_unclaimed_result(self) {
        if let Some(&unclaimed) = self.objects().last().filter(|_| !self.0.is_open.get()) {
            self.warn_of_no_pool(unclaimed);
        }
    }
}

#[inline(always)]
pub fn push() -> *mut c_void {
    let stack = Stack::current();
    if stack.0.token_tag.get() == 0 || foundation::own_pools().is_some() {
        return push_first();
    }
    open(stack)
}

#[inline(always)]
fn open(stack: Stack) -> *mut c_void {
    let token = stack.0.token_tag.get() | stack.0.len.get() << 1 | usize::from(!stack.0.is_open.get());
    stack.set_open(true);
    stack.0.returned_to.set(0);
    ptr::without_provenance_mut(token)
}

#[inline(never)]
fn push_first() -> *mut c_void {
    static THREADS: AtomicU16 = AtomicU16::new(0);
    let stack = Stack::current();
    if let Some(class) = foundation::own_pools() {
        stack.set_open(false);
        // SAFETY: `+new` takes no arguments and returns an object.
        return unsafe { send(class.as_object(), known::NEW) };
    }
    stack.0.token_tag.set(SIGNATURE | usize::from(THREADS.fetch_add(1, Relaxed)) << THREAD_SHIFT);
    open(stack)
}

/// Runs user code.
///
/// # Safety
/// With a Foundation that keeps its own pools, `token` came from [`push`].
#[inline(always)]
pub unsafe fn pop(token: *mut c_void) {
    let stack = Stack::current();
    let height = (token.addr() & HEIGHT_MASK) >> 1;
    if token.addr() & !HEIGHT_MASK != stack.0.token_tag.get() | SIGNATURE || height > stack.0.len.get() {
        // SAFETY: the caller's promise.
        return unsafe { pop_unusual(token) };
    }
    stack.drain_to(height);
    if token.addr() & OUTERMOST != 0 {
        stack.set_open(false);
    }
    if stack.0.capacity.get() > KEPT_CAPACITY.max(height * 4) {
        stack.resize(KEPT_CAPACITY.max(height * 2));
    }
}

#[cold]
unsafe fn pop_unusual(token: *mut c_void) {
    let stack = Stack::current();
    if token.addr() & SIGNATURE_MASK == SIGNATURE {
        if token.addr() & !HEIGHT_MASK != stack.0.token_tag.get() {
            events::raise(Event::PoppedOnAnotherThread { token: token.addr() });
            warning!("the autorelease pool token {token:p} belongs to another thread, so nothing is released");
        } else if !foundation::is_loaded() && thread::current().stage.get() != Stage::Exiting {
            // Foundation does this with pools that an exception abandoned.
            warning!("the autorelease pool token {token:p} is stale: a pool outside it has been popped");
        }
    } else if token.addr() == usize::MAX {
        // ObjFW's token for all of a thread's pools.
        stack.drain_to(0);
        stack.set_open(false);
    // SAFETY: the caller's promise.
    } else if let Some(pool) = unsafe { Object::from_ptr(token) } {
        if foundation::own_pools().is_none() {
            fatal!("{token:p} is not an autorelease pool token: it did not come from objc_autoreleasePoolPush");
        }
        // SAFETY: `-release` takes no arguments.
        unsafe { send::<()>(pool, known::RELEASE) };
    } else {
        // Null is what libobjc2 gives for a thread's first pool.
        stack.drain_to(0);
    }
}

/// Returns true if the object needed nothing more than a place on the stack, and got one.
#[inline(always)]
fn push_quickly(object: Id) -> bool {
    on_heap_with(object, Flags::FAST_AUTORELEASE).is_some_and(|(object, slot)| {
        likely(!slot.count().state().is_dying()) && likely(Stack::current().try_push(object))
    })
}

/// Runs user code.
#[inline(always)]
pub fn autorelease(object: Id) -> Id {
    if !push_quickly(object) {
        return in_memory(object).map_or(object, autorelease_slowly);
    }
    Stack::current().0.returned_to.set(0);
    object
}

/// For a root class's own `-autorelease`. Runs user code.
#[inline(always)]
pub fn autorelease_without_message(object: Id) -> Id {
    if !push_quickly(object) {
        return in_memory(object).map_or(object, |object| add_or_warn(object, ready_class(object)));
    }
    Stack::current().0.returned_to.set(0);
    object
}

/// Whether the object's class must be sent `-autorelease`.
fn is_overridden(object: Object, class: ClassRef) -> bool {
    match Keeper::of(object, class) {
        // The Foundation's method would put it in a pool without asking the runtime.
        Keeper::Class if foundation::own_pools().is_some() && Counter::of(object.as_non_null()).state().is_dying() => {
            false
        }
        Keeper::Class if class.flags().counting() == Counting::Marked => responds(class, known::AUTORELEASE),
        Keeper::Class | Keeper::Runtime(_) => class.is(Flags::CUSTOM_AUTORELEASE),
        Keeper::Nobody => false,
    }
}

#[inline(never)]
fn autorelease_slowly(object: Object) -> Id {
    let class = ready_class(object);
    let running_override = &thread::current().autoreleasing;
    let is_from_override = running_override.replace(0) == object.address();
    if !is_from_override && is_overridden(object, class) {
        Stack::current().0.returned_to.set(0);
        let _scope = thread::replace_for_scope(running_override, object.address());
        // SAFETY: `-autorelease` takes no arguments and returns an object.
        return unsafe { send(object, known::AUTORELEASE) };
    }
    add_or_warn(object, class)
}

#[inline(never)]
fn add_or_warn(object: Object, class: ClassRef) -> Id {
    let stack = Stack::current();
    stack.0.returned_to.set(0);
    events::raise_count(object, Change::Autorelease);
    if add(object, class) && !stack.0.is_open.get() {
        events::raise(Event::AutoreleasedWithoutPool { object, is_result: false });
        stack.warn_of_no_pool(object);
    }
    Some(object)
}

/// Returns true if the object went on this runtime's stack. A dying one is about to be freed, and
/// the pool would release whatever got its address.
fn add(object: Object, class: ClassRef) -> bool {
    if Keeper::of(object, class).is_nobody() {
        return stack_block::owned_copy(object, class).is_some_and(|copy| add(copy, copy.class()));
    }
    if Counter::of(object.as_non_null()).state().is_dying() {
        return false;
    }
    match foundation::own_pools() {
        // SAFETY: `+addObject:` takes an object.
        Some(pools) => unsafe { send_with::<Object, ()>(pools.as_object(), known::ADD_OBJECT, object) },
        None => Stack::current().push(object),
    }
    foundation::own_pools().is_none()
}

/// Autoreleases a function's result, in a way that its caller can undo with [`claim_result`].
#[inline(always)]
pub fn autorelease_result(object: Id, returns_to: usize) -> Id {
    if !push_quickly(object) {
        return in_memory(object).map_or(object, |object| autorelease_result_slowly(object, returns_to));
    }
    Stack::current().0.returned_to.set(returns_to);
    object
}

#[inline(never)]
fn autorelease_result_slowly(object: Object, returns_to: usize) -> Id {
    let stack = Stack::current();
    stack.warn_of_unclaimed_result();
    events::raise_count(object, Change::Return);
    if add(object, ready_class(object)) {
        stack.0.returned_to.set(returns_to);
        if !stack.0.is_open.get() {
            events::raise(Event::AutoreleasedWithoutPool { object, is_result: true });
        }
    }
    Some(object)
}

/// Where `object` may have been handed over, if it is on top of the stack as some function's result.
///
/// # Safety
/// `claimed_at` is the running function's return address.
#[inline(always)]
unsafe fn site_of_result(object: Id, claimed_at: usize) -> Option<Site> {
    let stack = Stack::current();
    // SAFETY: the caller's promise, and `autorelease_result` left the note.
    let site = unsafe { Site::between(stack.0.returned_to.replace(0), claimed_at) }?;
    likely(stack.objects().last().is_some_and(|&top| Some(top) == object)).then_some(site)
}

/// Becomes an owner of a function's result; see `hand_off`.
///
/// # Safety
/// `claimed_at` is the running function's return address.
#[inline(always)]
pub unsafe fn claim_result(object: Id, claimed_at: usize) -> Id {
    #[cold]
    #[inline(never)]
    fn claim_slowly(object: Id, site: Site) -> Id {
        if site.is_direct() { Stack::current().pop() } else { retain(object) }
    }

    // SAFETY: the caller's promise.
    match unsafe { site_of_result(object, claimed_at) } {
        Some(site) if likely(site.is_known_to_be_direct()) => {
            Stack::current().pop();
            object
        }
        Some(site) => claim_slowly(object, site),
        None => retain(object),
    }
}

/// Gives up a function's result at once, if that can be done.
///
/// # Safety
/// As for [`claim_result`].
pub unsafe fn discard_result(object: Id, claimed_at: usize) -> Id {
    // SAFETY: the caller's promise.
    if unsafe { site_of_result(object, claimed_at) }.is_some_and(Site::is_direct) {
        release(Stack::current().pop());
    }
    object
}

/// How many of this thread's pending releases are for an object that `matches`.
pub fn pending(matches: impl Fn(Object) -> bool) -> usize {
    Stack::current().objects().iter().filter(|&&object| matches(object)).count()
}

pub(super) fn drain_at_exit() {
    let stack = Stack::current();
    stack.drain_to(0);
    if stack.0.capacity.get() != 0 {
        stack.0.capacity.set(0);
        stack.set_open(stack.0.is_open.get());
        // SAFETY: it came from `realloc`, and holds nothing.
        unsafe { libc::free(stack.0.objects.replace(ptr::null_mut())) };
    }
}
