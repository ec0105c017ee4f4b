//! `std::type_info`: records of it for Objective-C types, and matching by those of C++.

use memoffset::offset_of;
use std::ffi::{CStr, c_char, c_uint, c_void};
use std::ptr::{self, NonNull};

use super::cxx::{Flavor, Library};
use super::hooks;
use crate::model::{Id, Object, registry};
use crate::sys::Text;
use crate::sys::image::read_word;

/// What compilers call `id` in an exception table.
pub const ID_NAME: &CStr = c"@id";

#[repr(C)]
pub struct TypeInfo {
    functions: *const Functions,
    name: *const c_char,
}

// SAFETY: it never changes, nor does what it points to.
unsafe impl Sync for TypeInfo {}

/// The virtual functions of `std::type_info`. libc++abi never calls the two predicates.
#[repr(C)]
struct Functions {
    destructors: [Refusal; 2],
    is_pointer: unsafe extern "C" fn(TypeRef) -> bool,
    is_function: Refusal,
    catches: unsafe extern "C-unwind" fn(TypeRef, TypeRef, &mut *mut c_void, c_uint) -> bool,
    upcast: Refusal,
}

/// Stands for any virtual function that should do nothing and answer no.
type Refusal = extern "C" fn() -> bool;

/// As large as libobjc2's, which programs that are not position-independent have copied.
#[repr(C)]
pub struct Vtable {
    offset_to_top: isize,
    /// The type of the `type_info` itself. Unlike the table's address, it survives that copying.
    kind: &'static TypeInfo,
    functions: Functions,
}

impl Vtable {
    /// For the records that compilers emit.
    pub const DECLARED: Self = Self::new(&DECLARED_KIND);

    const fn new(kind: &'static TypeInfo) -> Self {
        let functions =
            Functions { destructors: [refuse; 2], is_pointer, is_function: refuse, catches, upcast: refuse };
        Self { offset_to_top: 0, kind, functions }
    }
}

static DECLARED_VTABLE: Vtable = Vtable::DECLARED;
static THROWN_VTABLE: Vtable = Vtable::new(&THROWN_KIND);
static DECLARED_KIND: TypeInfo = TypeInfo::kind(c"N7libobjc13declared_typeE");
static THROWN_KIND: TypeInfo = TypeInfo::kind(c"N7libobjc11thrown_typeE");

/// libc++abi applies `dynamic_cast` to a thrown type, which asks that type's kind about its bases.
static KIND_FUNCTIONS: [Refusal; 9] = [refuse; 9];

impl TypeInfo {
    pub const ID: Self = Self { functions: &DECLARED_VTABLE.functions, name: ID_NAME.as_ptr() };

    /// The type in the record that throws `object`.
    pub(super) fn of_thrown(object: Id) -> Self {
        let name = object.and_then(Object::try_class).map_or(Text::new(c"id"), |class| class.visible().name());
        Self { functions: &THROWN_VTABLE.functions, name: name.as_ptr() }
    }

    const fn kind(name: &'static CStr) -> Self {
        Self { functions: KIND_FUNCTIONS.as_ptr().cast(), name: name.as_ptr() }
    }
}

/// A `std::type_info` of ours or of C++.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TypeRef(NonNull<TypeInfo>);

impl TypeRef {
    /// # Safety
    /// `address` is that of a `std::type_info`, which stays valid while the handle is used.
    pub unsafe fn new(address: NonNull<c_void>) -> Self {
        Self(address.cast())
    }

    /// The type of C++ at `address`, where there may be a class's name instead. Every step from
    /// the supposed record to the name of its kind must stay inside a loaded image.
    pub fn recognise(address: NonNull<c_void>) -> Option<Self> {
        const KIND_PREFIX: [u8; 8] = *b"N10__cxx";
        let functions = read_word(address.addr().get())?;
        let kind = read_word(functions.wrapping_sub(size_of::<usize>()))?;
        let kind_name = read_word(kind.wrapping_add(offset_of!(TypeInfo, name)))?;
        (read_word(kind_name)?.to_ne_bytes() == KIND_PREFIX).then_some(Self(address.cast()))
    }

    pub fn name<'a>(self) -> &'a CStr {
        // SAFETY: the record is valid, and every `type_info` has a name.
        unsafe { CStr::from_ptr(self.0.as_ref().name) }
    }

    pub fn is_objc(self) -> bool {
        self.is_of_thrown() || ptr::eq(self.kind(), &DECLARED_KIND)
    }

    /// Whether [`TypeInfo::of_thrown`] made it.
    pub fn is_of_thrown(self) -> bool {
        ptr::eq(self.kind(), &THROWN_KIND)
    }

    /// What a handler for this type of C++ receives, if it takes `value`.
    ///
    /// # Safety
    /// `flavor`'s library threw `value`, as a `thrown`.
    pub unsafe fn catch_value(self, thrown: Self, value: NonNull<c_void>, flavor: Flavor) -> Option<*mut c_void> {
        let mut value = value.as_ptr();
        // SAFETY: the types belong to the library that threw, and are called as that library does.
        unsafe {
            if flavor == Flavor::Gnu && ((*thrown.functions()).is_pointer)(thrown) {
                value = *value.cast();
            }
            ((*self.functions()).catches)(self, thrown, &mut value, OUTERMOST).then_some(value)
        }
    }

    fn functions(self) -> *const Functions {
        // SAFETY: the record is valid.
        unsafe { self.0.as_ref() }.functions
    }

    fn kind(self) -> *const TypeInfo {
        // SAFETY: in every virtual table that word precedes the functions.
        unsafe { self.functions().cast::<*const TypeInfo>().sub(1).read() }
    }
}

/// libstdc++'s last argument to `catches`: no level of pointers has been looked through.
const OUTERMOST: c_uint = 1;

/// Whether a handler for the class called `wanted`, or for `id`, takes `object`, thrown as a
/// `thrown`. Can run user code.
pub fn handler_takes(wanted: &CStr, thrown: TypeRef, object: Id) -> bool {
    if wanted == ID_NAME {
        return true;
    }
    let Some(wanted) = registry::class_named(wanted) else { return false };
    if thrown.is_of_thrown() || thrown.name() == ID_NAME || hooks::cxx_throws_match_by_class() {
        hooks::matches(wanted, object)
    } else {
        registry::class_named(thrown.name()).is_some_and(|class| class.is_kind_of(wanted))
    }
}

extern "C" fn refuse() -> bool {
    false
}

extern "C" fn is_pointer(_: TypeRef) -> bool {
    true
}

/// A C++ library asks this when it checks an exception specification that names a class.
unsafe extern "C-unwind" fn catches(this: TypeRef, thrown: TypeRef, value: &mut *mut c_void, _: c_uint) -> bool {
    if !thrown.is_objc() {
        return false;
    }
    if Library::find().is_some_and(|library| library.flavor == Flavor::Llvm) {
        // SAFETY: libc++abi passes the address of a thrown pointer, where libstdc++ has loaded it.
        *value = unsafe { *value.cast() };
    }
    // SAFETY: a value of an Objective-C type is an object pointer.
    let object = unsafe { ptr::from_mut(value).cast::<Id>().read() };
    handler_takes(this.name(), thrown, object)
}
