//! Creating and destroying instances.

use super::counter::Counter;
use super::heap::{self, Slot};
use super::{allocation, association, weak};
use crate::dispatch::{send, send_with};
use crate::model::block::Block;
use crate::model::events::{self, Contents, Event};
use crate::model::{ClassRef, Flags, Id, Method, Object, known};
use crate::sys::{Finally, fatal, likely};
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

/// A zeroed instance with one owner, or nil if there is no memory. Runs C++ constructors.
#[inline(always)]
pub fn create(class: ClassRef, extra_bytes: usize) -> Id {
    let flags = class.flags();
    let size = flags.instance_size().checked_add(extra_bytes)?;
    let is_usual =
        class.is_registered() && !flags.any(Flags::OVERALIGNED | Flags::HAS_CXX_CONSTRUCT | Flags::PLAIN_MALLOC);
    let Some(slot) = is_usual.then(|| allocation::reuse(size)).flatten() else {
        return create_slowly(class, extra_bytes);
    };
    // SAFETY: the slot is new, and at least a word long.
    unsafe {
        allocation::clear(slot, size);
        slot.memory().cast().write(class);
        Some(Object::new(slot.memory()))
    }
}

#[inline(never)]
fn create_slowly(class: ClassRef, extra_bytes: usize) -> Id {
    let alignment = class.record().alignment.load(Relaxed) as usize;
    let size = class.instance_size().checked_add(extra_bytes)?;
    let allocate = if class.is(Flags::PLAIN_MALLOC) { allocation::allocate_plain } else { allocation::allocate };
    let memory = allocate(size, alignment.max(heap::ALIGNMENT), Contents::Instance(class))?;
    // SAFETY: the memory is new, and at least a word long.
    let object = unsafe {
        memory.cast().write(class);
        Object::new(memory)
    };
    // SAFETY: this runs only if a constructor throws, when nobody has the object.
    let free_on_unwind = Finally(|| unsafe { free_without_destructing(object) });
    construct(object, class);
    std::mem::forget(free_on_unwind);
    Some(object)
}

/// Makes an instance in memory that the caller supplies. Runs C++ constructors.
pub fn construct_in_place(object: Object, class: ClassRef) {
    match Counter::if_allocated(object.as_non_null()) {
        Some(counter) => counter.revive(weak::begin_ending(object, counter)),
        // What was here before may have been freed unannounced.
        None => weak::forget(object),
    }
    object.replace_isa(class.as_ptr());
    construct(object, class);
}

fn own_method(method: &AtomicPtr<Method>) -> Option<&'static Method> {
    // SAFETY: it is null or a method of the class. ORDERING: Acquire pairs with `edit::traits`.
    unsafe { method.load(Acquire).as_ref() }
}

/// Runs C++ constructors, superclass first. If one throws, what was built is destroyed again.
fn construct(object: Object, class: ClassRef) {
    fn construct_part(object: Object, class: Option<ClassRef>, built: &Cell<Option<ClassRef>>) {
        if let Some(class) = class.filter(|class| class.is(Flags::HAS_CXX_CONSTRUCT)) {
            construct_part(object, class.superclass(), built);
            built.set(class.superclass());
            if let Some(method) = own_method(&class.record().cxx_construct) {
                // SAFETY: `.cxx_construct` takes no arguments.
                unsafe { method.call(object) };
            }
        }
    }

    let built = Cell::new(None);
    let destruct_on_unwind = Finally(|| built.get().into_iter().for_each(|class| run_destructors(object, class)));
    construct_part(object, Some(class), &built);
    std::mem::forget(destruct_on_unwind);
}

#[inline]
fn run_destructors(object: Object, class: ClassRef) {
    for class in class.ancestry().take_while(|class| class.is(Flags::HAS_CXX_DESTRUCT)) {
        if let Some(method) = own_method(&class.record().cxx_destruct) {
            // SAFETY: `.cxx_destruct` takes no arguments.
            unsafe { method.call(object) };
        }
    }
}

/// Everything that ends an object but freeing it. Runs user code.
pub fn destruct(object: Object) {
    let allocated = Counter::if_allocated(object.as_non_null());
    let has_destructors = object.class().is(Flags::HAS_CXX_DESTRUCT | Flags::MAY_HAVE_ASSOCIATIONS);
    if allocated.is_some() || has_destructors {
        weak::begin_ending(object, Counter::of(object.as_non_null()));
        destruct_contents(object, object.class());
    }
    if allocated.is_none() {
        weak::forget(object);
    }
}

#[inline(never)]
fn destruct_contents(object: Object, class: ClassRef) {
    run_destructors(object, class);
    if object.class().is(Flags::MAY_HAVE_ASSOCIATIONS) {
        association::end_owner(object);
    }
}

/// Destroys and frees an object. Runs user code.
///
/// # Safety
/// The object came from [`create`] or from `malloc`, and nothing uses it any more.
#[inline(always)]
pub unsafe fn dispose(object: Object) {
    // SAFETY: the caller's promise.
    unsafe {
        let Some(slot) = Slot::at(object.as_ptr()) else { return dispose_from_malloc(object) };
        if weak::begin_ending(object, Counter::Header(slot)).is_freed() {
            stop_at_second_free(object);
        }
        let class = object.isa();
        if class.is(Flags::HAS_CXX_DESTRUCT | Flags::MAY_HAVE_ASSOCIATIONS) {
            destruct_contents(object, class);
        }
        allocation::free_slot(slot);
    }
}

#[inline(never)]
unsafe fn dispose_from_malloc(object: Object) {
    if !object.is_tagged() {
        events::raise(Event::Dispose(object));
        destruct(object);
        // SAFETY: the caller's promise.
        unsafe { allocation::free(object.as_non_null()) };
    }
}

#[cold]
fn stop_at_second_free(object: Object) -> ! {
    events::raise(Event::Dispose(object));
    fatal!("the object {:p} was freed twice", object.as_ptr());
}

/// Ends an object that has lost its last owner and has no `-dealloc`. Memory that the runtime did
/// not allocate may be anywhere, so it is left to the program.
///
/// # Safety
/// Nothing uses the object any more.
pub unsafe fn dispose_unowned(object: Object) {
    match Counter::if_allocated(object.as_non_null()) {
        // SAFETY: the caller's promise.
        Some(_) => unsafe { dispose(object) },
        None => destruct(object),
    }
}

/// # Safety
/// The runtime allocated the block, in `slot` if that is given, and nothing uses it any more.
#[inline(never)]
pub unsafe fn dispose_block(block: Block, slot: Option<Slot>) {
    let object = block.as_object();
    // SAFETY: the caller's promise.
    unsafe {
        if let Some(helpers) = block.helpers() {
            (helpers.dispose)(block);
        }
        if object.isa().is(Flags::MAY_HAVE_ASSOCIATIONS) {
            association::end_owner(object);
        }
        match slot.filter(|slot| !slot.count().state().has_side_record()) {
            Some(slot) => allocation::free_slot(slot),
            None => free_without_destructing(object),
        }
    }
}

/// # Safety
/// As for [`dispose`], but the memory need not hold an object.
#[inline(never)]
pub unsafe fn free_without_destructing(object: Object) {
    // SAFETY: the caller's promise.
    unsafe {
        let Some(slot) = Slot::at(object.as_ptr()) else {
            weak::clear_references(object);
            return allocation::free(object.as_non_null());
        };
        if weak::begin_ending(object, Counter::Header(slot)).is_freed() {
            stop_at_second_free(object);
        }
        allocation::free_slot(slot);
    }
}

/// Runs `dealloc` with the object marked as dying. The mark must not outlast that: the method may
/// throw, keep the object for reuse, or free it unannounced, and another object then gets the address.
pub fn during_dealloc(object: Object, dealloc: impl FnOnce()) {
    let counter = Counter::of(object.as_non_null());
    let before = weak::begin_ending(object, counter);
    // An object that the runtime will free stays as its last release left it.
    if before.is_dying() && Counter::if_allocated(object.as_non_null()).is_some() {
        return dealloc();
    }
    let count = counter.reserve();
    let _unmark = Finally(|| count.revive(before));
    dealloc();
}

/// `+alloc`, skipped where the class allows. Runs user code.
#[inline(always)]
pub fn alloc(class: Object) -> Id {
    match trivially_allocated(class) {
        Some(class) => create(class, 0),
        None => alloc_slowly(class),
    }
}

#[inline(never)]
fn alloc_slowly(class: Object) -> Id {
    match once_initialized(class, trivially_allocated) {
        Some(class) => create(class, 0),
        // SAFETY: `+alloc` takes no arguments and returns an object.
        None => unsafe { send(class, known::ALLOC) },
    }
}

/// `+allocWithZone:` with no zone, skipped where the class allows. Runs user code.
pub fn alloc_with_zone(class: Object) -> Id {
    match once_initialized(class, trivially_allocated) {
        Some(class) => create(class, 0),
        // SAFETY: `+allocWithZone:` takes a pointer and returns an object.
        None => unsafe { send_with(class, known::ALLOC_WITH_ZONE, std::ptr::null::<c_void>()) },
    }
}

#[inline(always)]
fn trivially_allocated(class: Object) -> Option<ClassRef> {
    let is_trivial = likely(!class.is_tagged()) && likely(class.isa().is(Flags::FAST_ALLOC));
    // SAFETY: only a metaclass has the flag.
    is_trivial.then(|| unsafe { ClassRef::from_ptr(class.as_ptr().cast()) })?
}

/// `-init`, skipped where the object's class allows. Runs user code.
#[inline(always)]
pub fn init(object: Object) -> Id {
    // SAFETY: `-init` takes no arguments and returns an object.
    once_initialized(object, trivially_initialized).or_else(|| unsafe { send(object, known::INIT) })
}

#[inline(always)]
fn trivially_initialized(object: Object) -> Id {
    (likely(!object.is_tagged()) && object.isa().is(Flags::FAST_INIT)).then_some(object)
}

/// A shortcut is closed until `+initialize` has run, which the message would have seen to.
#[inline(always)]
fn once_initialized<T>(object: Object, shortcut: impl Fn(Object) -> Option<T>) -> Option<T> {
    match shortcut(object) {
        None if !object.is_tagged() => {
            crate::dispatch::initialize::ensure(object.isa());
            shortcut(object)
        }
        taken => taken,
    }
}
