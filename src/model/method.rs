//! Methods, and the set of them that a class has.

use super::known::KnownSet;
use super::{List, Object, Sel};
use crate::sys::debugger::describe;
use crate::sys::{Map, Text, new_map, tsan};
use memoffset::offset_of;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The address of a method's code. `Option<Imp>` has the ABI of `IMP`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Imp(NonNull<c_void>);

// SAFETY: it is only an address.
unsafe impl Send for Imp {}
// SAFETY: as for `Send`.
unsafe impl Sync for Imp {}

impl Imp {
    #[inline(always)]
    pub const fn new(code: *const c_void) -> Option<Self> {
        match NonNull::new(code.cast_mut()) {
            Some(code) => Some(Self(code)),
            None => None,
        }
    }

    /// The address of a function, as in `Imp::of(function as _)`.
    #[inline(always)]
    pub const fn of(function: *const c_void) -> Self {
        Self::new(function).expect("a function is not null")
    }

    #[inline(always)]
    pub const fn as_ptr(self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// # Safety
    /// `F` is a function pointer type that the code can be called as.
    #[inline(always)]
    pub unsafe fn cast<F: Copy>(self) -> F {
        const { assert!(size_of::<F>() == size_of::<Self>()) };
        // SAFETY: the caller's promise.
        unsafe { std::mem::transmute_copy(&self) }
    }
}

/// The last two fields are a `struct objc_method_description`.
#[repr(C)]
pub struct Method {
    /// First, because Foundation reads a `Method` as a `struct objc_slot2`.
    imp: AtomicPtr<c_void>,
    /// Always canonical.
    pub name: Sel,
    pub types: Option<Text<'static>>,
}

impl Method {
    pub fn new(selector: Sel, imp: Imp, types: Option<Text<'static>>) -> Self {
        tsan::release(imp.as_ptr());
        Self { imp: AtomicPtr::new(imp.as_ptr()), name: selector.canonical(), types }
    }

    #[inline(always)]
    pub fn imp(&self) -> Imp {
        // SAFETY: only an `Imp` is ever stored.
        // ORDERING: Acquire pairs with `set_imp`: the code may be a trampoline just made.
        Imp(unsafe { NonNull::new_unchecked(self.imp.load(Acquire)) })
    }

    pub fn typed_name(&self) -> Sel {
        self.types.map_or(self.name, |types| self.name.with_types(types))
    }

    /// Calls this very method, with no lookup. Runs user code.
    ///
    /// # Safety
    /// The method takes no arguments, returns nothing in memory, and suits `receiver`.
    #[inline]
    pub unsafe fn call(&self, receiver: Object) {
        // SAFETY: the caller's promise.
        unsafe { self.imp().cast::<extern "C-unwind" fn(Object, Sel)>()(receiver, self.name) }
    }

    /// The caller rewrites the caches.
    pub fn set_imp(&self, imp: Imp) {
        tsan::release(imp.as_ptr());
        // ORDERING: Release pairs with `imp`.
        self.imp.store(imp.as_ptr(), Release);
    }
}

/// Up to this many methods, a scan is as quick as an index and costs no memory.
const SCAN_LIMIT: u32 = 64;
const FIRST_CHUNK: usize = 4;

/// Methods never move: a `Method` pointer is good for as long as its class.
#[derive(Default)]
pub struct MethodSet {
    /// A later list overrides an earlier one.
    lists: Vec<List<Method>>,
    len: u32,
    /// Which of the selectors that the runtime cares about are here.
    pub known: KnownSet,
    growth: Option<Box<Growth>>,
}

describe!(method {
    lists: offset_of!(MethodSet, lists),
    imp: offset_of!(Method, imp),
    name: offset_of!(Method, name),
    types: offset_of!(Method, types),
});

#[derive(Default)]
struct Growth {
    /// Made by the first search of a large set.
    index: Option<Map<usize, &'static Method>>,
    /// Room for methods added one at a time; each chunk is one of the lists.
    chunks: Vec<Vec<MaybeUninit<Method>>>,
    /// Which list the last chunk is.
    open_list: usize,
    /// The known selectors whose first implementation a category or a swizzle has displaced.
    displaced: KnownSet,
}

impl MethodSet {
    pub fn lists(&self) -> &[List<Method>] {
        &self.lists
    }

    /// In the order searched, overridden ones included.
    pub fn iter(&self) -> impl Iterator<Item = &'static Method> {
        self.lists.iter().rev().flat_map(|list| list.iter())
    }

    pub fn find(&mut self, selector: Sel) -> Option<&'static Method> {
        let name = selector.canonical_address();
        if self.len <= SCAN_LIMIT {
            return self.lists.iter().rev().find_map(|list| list.iter().find(|method| method.name.address() == name));
        }
        let index = self.growth.get_or_insert_default().index.get_or_insert_with(|| {
            let mut index = new_map();
            index.reserve(self.len as usize);
            let methods = self.lists.iter().flat_map(|list| list.iter().rev());
            index.extend(methods.map(|method| (method.name.address(), method)));
            index
        });
        index.get(&name).copied()
    }

    /// Call when `canonical` gets other code. Does nothing unless it is known and here already.
    pub fn note_displaced(&mut self, canonical: Sel) {
        if self.known.contains(canonical) {
            self.growth.get_or_insert_default().displaced.insert(canonical);
        }
    }

    pub fn is_displaced(&self, known: Sel) -> bool {
        self.growth.as_ref().is_some_and(|growth| growth.displaced.contains(known))
    }

    fn note(&mut self, method: &'static Method) {
        self.len += 1;
        self.note_displaced(method.name);
        self.known.insert(method.name);
        if let Some(index) = self.growth.as_mut().and_then(|growth| growth.index.as_mut()) {
            index.insert(method.name.address(), method);
        }
    }

    pub fn add_list(&mut self, list: List<Method>) {
        if self.lists.is_empty() {
            self.lists.reserve_exact(1);
        }
        self.lists.push(list);
        list.iter().rev().for_each(|method| self.note(method));
    }

    /// Adds a method whose name is not here yet. Returns the list that it went into.
    pub fn add(&mut self, method: Method) -> List<Method> {
        let growth = self.growth.get_or_insert_default();
        let last_len = growth.chunks.last().map(Vec::len);
        if last_len.is_none_or(|len| len == self.lists[growth.open_list].len()) {
            let len = last_len.map_or(FIRST_CHUNK, |len| len * 2);
            growth.chunks.push(Box::new_uninit_slice(len).into_vec());
            growth.open_list = self.lists.len();
            self.lists.push(List::default());
        }
        let list = &mut self.lists[growth.open_list];
        let chunk = growth.chunks.last_mut().expect("one was just made").as_mut_ptr().cast::<Method>();
        // SAFETY: the chunk has room after the list's methods, never moves, and lives as long as
        // the class.
        let (grown, added) = unsafe {
            let added = chunk.add(list.len());
            added.write(method);
            (List::new(NonNull::new_unchecked(chunk), size_of::<Method>(), list.len() + 1), &*added)
        };
        *list = grown;
        self.note(added);
        grown
    }
}
