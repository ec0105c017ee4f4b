//! Classes by name, and why a class that is not registered cannot be used.

use super::class::RawClass;
use super::runtime::Guarded;
use super::shared_table::{Entry, SharedTable, hash_name};
use super::{ClassRef, Flags, Runtime};
use crate::sys::debugger::describe;
use crate::sys::{Map, Text, fatal, hash_of, image, new_map};
use memoffset::offset_of;
use std::ffi::CStr;
use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

struct Named {
    name: &'static CStr,
    class: AtomicPtr<RawClass>,
    hash: u32,
}

impl Named {
    #[inline(always)]
    fn class(&self) -> ClassRef {
        // SAFETY: only classes are stored. ORDERING: Acquire pairs with `take_over_name`.
        unsafe { ClassRef::from_ptr(self.class.load(Acquire)).unwrap_unchecked() }
    }
}

impl Entry for Named {
    fn hash(&self) -> u32 {
        self.hash
    }
}

/// Names of classes that last for ever. Written under the runtime lock.
static LASTING: SharedTable<Named> = SharedTable::new();

describe!(registry { entry_class: offset_of!(Named, class); table: LASTING });

/// Names of classes made at run time. Freeing an entry rules out reading it without the lock.
static DISPOSABLE: Guarded<Map<Box<[u8]>, ClassRef>> = Guarded::new(new_map());
static HAS_DISPOSABLE: AtomicBool = AtomicBool::new(false);

/// Entries by the address of the string that last asked for them, which saves hashing it.
static RECENT: [AtomicPtr<Named>; 256] = [const { AtomicPtr::new(null_mut()) }; 256];

fn find_lasting(name: &[u8]) -> Option<&'static Named> {
    let hash = hash_name(name);
    LASTING.find(hash, |entry| entry.hash == hash && entry.name.to_bytes() == name)
}

pub fn class_named(name: &CStr) -> Option<ClassRef> {
    class_by_text(Text::new(name))
}

#[inline(always)]
pub fn class_by_text(name: Text<'_>) -> Option<ClassRef> {
    let recent = &RECENT[(name.address() ^ name.address() >> 8) % RECENT.len()];
    // SAFETY: entries are never freed. ORDERING: Acquire pairs with the store in `search`.
    match unsafe { recent.load(Acquire).as_ref() } {
        Some(entry) if Text::new(entry.name) == name => Some(entry.class()),
        _ => search(name, recent),
    }
}

#[inline(never)]
fn search(name: Text<'_>, recent: &AtomicPtr<Named>) -> Option<ClassRef> {
    if let Some(entry) = find_lasting(name.bytes()) {
        // ORDERING: Release passes on what the table's Acquire saw.
        recent.store(ptr::from_ref(entry).cast_mut(), Release);
        return Some(entry.class());
    }
    // ORDERING: a lookup that races with a registration may give either answer.
    if !HAS_DISPOSABLE.load(Relaxed) {
        return None;
    }
    holder_of(&Runtime::lock(), name).filter(|class| !class.is(Flags::UNDER_CONSTRUCTION))
}

/// A class name in an image's read-only memory, whose address alone therefore finds the class.
struct Literal {
    address: usize,
    named: &'static Named,
}

impl Entry for Literal {
    fn hash(&self) -> u32 {
        hash_of(self.address)
    }
}

/// Written under the runtime lock.
static LITERALS: SharedTable<Literal> = SharedTable::new();

/// The older ABIs look a class up by name for every class message. This answers only for names
/// that have been passed to [`remember_literal`].
#[inline(always)]
pub fn class_by_literal(name: Text<'_>) -> Option<ClassRef> {
    LITERALS
        .find(hash_of(name.address()), |literal| literal.address == name.address())
        .map(|literal| literal.named.class())
}

/// Does nothing unless `name` finds a compiled class and can never change.
pub fn remember_literal(name: Text<'_>) {
    let is_constant = || image::PINNED.lock().at(name.address()).is_some_and(|image| image.is_constant(name.address()));
    if let Some(named) = find_lasting(name.bytes()).filter(|_| is_constant()) {
        let _runtime = Runtime::lock();
        if class_by_literal(name).is_none() {
            LITERALS.insert(Box::leak(Box::new(Literal { address: name.address(), named })));
        }
    }
}

/// The class that has `name`, even one still under construction.
pub fn holder_of(runtime: &Runtime, name: Text<'_>) -> Option<ClassRef> {
    let name = name.bytes();
    find_lasting(name).map(|entry| entry.class()).or_else(|| DISPOSABLE.get(runtime).get(name).copied())
}

/// Makes `name` find `class`, unless another class has it, which is then the error. The name must
/// last unless the class is disposable.
pub fn claim_name(runtime: &mut Runtime, name: Text<'static>, class: ClassRef) -> Result<(), ClassRef> {
    if let Some(holder) = holder_of(runtime, name) {
        return if holder == class { Ok(()) } else { Err(holder) };
    }
    if class.is(Flags::DISPOSABLE) {
        DISPOSABLE.get_mut(runtime).insert(name.bytes().into(), class);
        HAS_DISPOSABLE.store(true, Relaxed);
    } else {
        LASTING.insert(Box::leak(Box::new(Named {
            name: name.as_c_str(),
            class: AtomicPtr::new(class.as_ptr()),
            hash: hash_name(name.bytes()),
        })));
    }
    Ok(())
}

/// Makes `name`, which another class has, find a compiled class from now on.
pub fn take_over_name(runtime: &mut Runtime, name: Text<'static>, class: ClassRef) {
    DISPOSABLE.get_mut(runtime).remove(name.bytes());
    match find_lasting(name.bytes()) {
        // ORDERING: Release pairs with `Named::class`.
        Some(entry) => entry.class.store(class.as_ptr(), Release),
        None => _ = claim_name(runtime, name, class),
    }
}

pub fn release_name(runtime: &mut Runtime, name: Text<'_>, class: ClassRef) {
    let names = DISPOSABLE.get_mut(runtime);
    if names.get(name.bytes()) == Some(&class) {
        names.remove(name.bytes());
    }
}

/// Every registered class that its name finds.
pub fn all_classes(runtime: &Runtime) -> Vec<ClassRef> {
    let lasting = LASTING.iter().map(|entry| (entry.name.to_bytes(), entry.class()));
    let disposable = DISPOSABLE.get(runtime).iter().map(|(name, &class)| (&**name, class));
    let is_listed =
        |&(name, class): &(&[u8], ClassRef)| class.name().bytes() == name && !class.is(Flags::UNDER_CONSTRUCTION);
    let mut classes: Vec<_> = lasting.chain(disposable).filter(is_listed).map(|(_, class)| class).collect();
    classes.sort_unstable_by_key(|class| class.address());
    classes
}

/// A class that has been read from its image but has no superclass yet.
#[derive(Clone, Copy)]
pub struct Orphan {
    pub name: Text<'static>,
    pub superclass_name: Option<Text<'static>>,
}

/// By class, and by metaclass.
pub static ORPHANS: Guarded<Map<ClassRef, Orphan>> = Guarded::new(new_map());

impl Orphan {
    pub fn stop(self) -> ! {
        let superclass = self.superclass_name.map_or_else(String::new, |name| format!(" {name}"));
        fatal!("class {} cannot be used: its superclass{superclass} has not been loaded", self.name)
    }
}

/// Stops the program if `name` would find a class but for its missing superclass.
pub fn stop_if_orphaned(name: Text<'_>) {
    let orphan = ORPHANS.get(&Runtime::lock()).values().find(|orphan| orphan.name == name).copied();
    if let Some(orphan) = orphan {
        orphan.stop();
    }
}

pub const HOW_TO_REGISTER: &str = "if it was compiled for Apple's ABI, include <objc/objc.h> in it or link it with \
    $(pkg-config --libs libobjc); otherwise it was used before the image's constructors ran";

#[cold]
pub extern "C" fn stop_at_unregistered(class: ClassRef) -> ! {
    if super::runtime::RUNTIME_LOCK.raw().is_mine() {
        fatal!("the class at {:p} was never registered: {HOW_TO_REGISTER}", class.as_ptr());
    }
    let orphan = ORPHANS.get(&Runtime::lock()).get(&class).copied();
    if let Some(orphan) = orphan {
        orphan.stop();
    }
    crate::compat::foundation::stop_if_hidden_block_class(class);
    fatal!(
        "the class at {:p} in {} was never registered: {HOW_TO_REGISTER}",
        class.as_ptr(),
        image::describe(class.address())
    )
}
