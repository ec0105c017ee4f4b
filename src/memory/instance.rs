//! Creating and destroying instances.

use super::weak_ticket::REFERENCES;
use super::{association, heap, weak};
use crate::dispatch::{send, send_with};
use crate::model::events::{self, Contents, Event};
use crate::model::{ClassRef, Flags, Id, Method, Object, known};
use crate::sys::{Finally, fatal, likely};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

/// A zeroed instance with one owner, or nil if there is no memory. Runs C++ constructors.
#[inline(always)]
pub fn create(class: ClassRef, extra_bytes: usize) -> Id {
    let flags = class.flags();
    if flags.any(Flags::OVERALIGNED | Flags::HAS_CXX_CONSTRUCT) || !class.is_registered() {
        return create_unusual(class, extra_bytes);
    }
    let size = flags.instance_size().checked_add(extra_bytes)?;
    // SAFETY: the memory is new, and at least a word long.
    Some(unsafe { zeroed_instance(heap::allocate(size, Contents::Instance(class))?, size, class) })
}

#[inline(always)]
unsafe fn zeroed_instance(memory: NonNull<c_void>, size: usize, class: ClassRef) -> Object {
    // SAFETY: the caller passes `size` bytes of new memory.
    unsafe {
        heap::clear(memory, size);
        memory.cast().write(class);
        Object::new(memory)
    }
}

#[inline(never)]
fn create_unusual(class: ClassRef, extra_bytes: usize) -> Id {
    let alignment = class.record().alignment.load(Relaxed) as usize;
    let size = class.instance_size().checked_add(extra_bytes)?;
    let contents = Contents::Instance(class);
    let memory = if alignment > heap::ALIGNMENT {
        heap::allocate_aligned(size, alignment, contents)
    } else {
        heap::allocate(size, contents)
    }?;
    // SAFETY: the memory is new, and at least a word long.
    let object = unsafe { zeroed_instance(memory, size, class) };
    // SAFETY: this runs only if a constructor throws, when nobody has the object.
    let free_on_unwind = Finally(|| unsafe { heap::free(memory) });
    construct(object, class);
    std::mem::forget(free_on_unwind);
    Some(object)
}

fn own_method(method: &AtomicPtr<Method>) -> Option<&'static Method> {
    // SAFETY: it is null or a method of the class. ORDERING: Acquire pairs with `edit::traits`.
    unsafe { method.load(Acquire).as_ref() }
}

/// Runs C++ constructors, superclass first. If one throws, what was built is destroyed again.
pub fn construct(object: Object, class: ClassRef) {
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

/// Everything that ends an object but freeing it, which need not have a header. Runs user code.
pub fn destruct(object: Object) {
    if REFERENCES.contains(object.address()) {
        // Its count will not show that it has ended, so no thread may go by that alone.
        object.class().set(Flags::MAY_HAVE_WEAK_REFERENCES);
    }
    weak::clear_references(object);
    destruct_contents(object, object.class());
}

#[inline(never)]
fn destruct_contents(object: Object, class: ClassRef) {
    run_destructors(object, class);
    let flags = object.class().flags();
    if flags.any(Flags::MAY_HAVE_WEAK_REFERENCES) {
        weak::clear_references(object);
    }
    if flags.any(Flags::MAY_HAVE_ASSOCIATIONS) {
        association::end_owner(object);
    }
}

/// Destroys and frees an object. Runs user code.
///
/// # Safety
/// The object came from [`create`] or from `malloc`, and nothing uses it any more.
#[inline(always)]
pub unsafe fn dispose(object: Object) {
    let memory = object.as_non_null();
    // SAFETY: the caller's promise.
    unsafe {
        if !heap::owns(memory) {
            return dispose_foreign(object);
        }
        if heap::count(memory).end() {
            weak::clear_references(object);
        }
        let class = object.isa();
        if class.is(Flags::HAS_CXX_DESTRUCT | Flags::MAY_HAVE_ASSOCIATIONS | Flags::MAY_HAVE_WEAK_REFERENCES) {
            destruct_contents(object, class);
        }
        heap::free(memory);
    }
}

/// Other runtimes' objects are plain `malloc` memory, so programs dispose of such memory too.
#[cold]
unsafe fn dispose_foreign(object: Object) {
    // SAFETY: there is a word before `malloc` memory too. It is the size, never below 16, which
    // tells it from the count of an object that has been disposed of.
    if unsafe { object.as_non_null().cast::<usize>().sub(1).read() } < heap::ALIGNMENT {
        events::raise(Event::UsedAfterLastRelease { address: object.address(), operation: "object_dispose" });
        fatal!("the object {:p} was freed twice", object.as_ptr());
    }
    destruct(object);
    // SAFETY: the caller's promise.
    unsafe { libc::free(object.as_ptr()) };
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
