//! The objects that Debian's Foundation allocates for itself.
//!
//! It has hooks for a debugger that counts allocations, and a switch by which it keeps freed objects
//! as instances of `NSZombie`. `clang-fixtures/foundation/debian-diagnostics.sh` pins both.

use super::{history, live, observer, options, zombies};
use crate::compat::foundation;
use crate::edit::foundation::replace_own_method;
use crate::memory::foundation_count::ExtraOwners;
use crate::model::events::Contents;
use crate::model::{ClassRef, Id, Imp, Object, Sel, hooks, known, registry};
use crate::sys::keep_errno;
use objc_report::process::Kind;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Hook = extern "C" fn(ClassRef, Object);
type Retain = extern "C-unwind" fn(Object, Sel) -> Id;

struct Library {
    extra_owners: ExtraOwners,
    keeps_zombies: &'static AtomicBool,
    frees_zombies: &'static AtomicBool,
}

static LIBRARY: OnceLock<Library> = OnceLock::new();
static OWN_RETAINS: [hooks::Hook<Retain>; 2] = [const { hooks::Hook::unset() }; _];

/// # Safety
/// `T` is a pointer type that suits the symbol.
unsafe fn find<T: Copy>(name: &CStr) -> Option<T> {
    // SAFETY: the caller's promise.
    unsafe { NonNull::new(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())).map(|it| std::mem::transmute_copy(&it)) }
}

/// Starts to watch the Foundation's objects, if it has loaded and a diagnostic wants them.
#[inline]
pub fn attach() {
    if (options().tracks_objects() || options().stats) && foundation::own_pools().is_some() {
        if !is_attached() {
            install_hooks();
        }
        watch_retains::<0>();
        watch_retains::<1>();
    }
}

/// Wraps the `-retain` of one of the Foundation's root classes, once that has loaded.
#[cold]
fn watch_retains<const ROOT: usize>() -> Option<()> {
    extern "C-unwind" fn retain<const ROOT: usize>(object: Object, selector: Sel) -> Id {
        live::find(object.address()).into_iter().for_each(live::Record::note_retain);
        OWN_RETAINS[ROOT].get()?(object, selector)
    }

    let root = registry::class_named(foundation::ROOTS[ROOT]).filter(|_| OWN_RETAINS[ROOT].get().is_none())?;
    // SAFETY: that is the type of the method.
    let keep = |own: Imp| _ = OWN_RETAINS[ROOT].replace(Some(unsafe { own.cast() }));
    replace_own_method(root, known::RETAIN, Imp::of(retain::<ROOT> as _), keep)
}

pub fn retains_are_seen() -> bool {
    OWN_RETAINS.iter().all(|own| own.get().is_some())
}

#[cold]
fn install_hooks() -> Option<()> {
    let _errno = keep_errno();
    // SAFETY: these are their types in the Foundation's headers.
    unsafe {
        let set_hooks = find::<extern "C" fn(Hook, Hook)>(c"GSSetDebugAllocationFunctions")?;
        let library = Library {
            extra_owners: find(c"NSExtraRefCount")?,
            keeps_zombies: find(c"NSZombieEnabled")?,
            frees_zombies: find(c"NSDeallocateZombies")?,
        };
        LIBRARY.set(library).ok().map(|()| set_hooks(allocated, freeing))
    }
}

pub fn is_attached() -> bool {
    LIBRARY.get().is_some()
}

extern "C" fn allocated(class: ClassRef, object: Object) {
    let address = object.as_ptr().expose_provenance();
    observer::note_allocation(Kind::FoundationInstance, address, class.instance_size(), Contents::Instance(class));
}

/// Also called, and followed by [`allocated`], when the Foundation changes an object's class.
extern "C" fn freeing(class: ClassRef, object: Object) {
    let (_errno, Some(record)) = (keep_errno(), live::find(object.address())) else { return };
    record.end();
    let history = if record.has_history() { history::take(object.address()) } else { Vec::new() };
    if let Some(library) = LIBRARY.get().filter(|_| options().zombies && !super::is_reentered())
        && let Some(zombie_class) = registry::class_named(c"NSZombie")
    {
        // `+[NSObject initialize]` sets these too. ORDERING: this thread is about to read them.
        library.keeps_zombies.store(true, Relaxed);
        library.frees_zombies.store(false, Relaxed);
        zombies::note_kept_by_foundation(object, class, record, history, zombie_class);
    }
}

/// # Safety
/// The Foundation allocated the object at `address`, and has not freed it.
pub unsafe fn owners_at(address: usize) -> usize {
    let object = NonNull::<c_void>::new(ptr::with_exposed_provenance_mut(address));
    // SAFETY: the caller's promise. The function reads one word.
    object.zip(LIBRARY.get()).map_or(0, |(object, library)| unsafe { (library.extra_owners)(object) }.wrapping_add(1))
}
