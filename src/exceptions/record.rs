//! Exceptions in the layout of C++: ours, libstdc++'s and libc++abi's.
//!
//! Both libraries `malloc` a [`Prefix`], the [`Fields`] and the thrown value, in that order, and
//! `free` them when the last owner lets go. Each `std::exception_ptr` is an owner. Rethrowing one
//! makes a *dependent* record, which has handler counts of its own and points to the *primary*.

use memoffset::offset_of;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};

use super::cxx::{Flavor, Globals, Library, TerminateHandler};
use super::type_info::{TypeInfo, TypeRef};
use super::unwind::{Exception, Header, LoadedTable};
use crate::memory;
use crate::model::Id;
use crate::sys::fatal;

const GNU_CLASS: u64 = u64::from_be_bytes(*b"GNUCC++\0");
const LLVM_CLASS: u64 = u64::from_be_bytes(*b"CLNGC++\0");
/// The bit of an exception's class that marks a dependent record.
const DEPENDENT: u64 = 1;

/// In `selector` while a box holds the exception; no table has a selector so low.
const IN_A_BOX: c_int = c_int::MIN;

#[repr(C)]
struct Prefix {
    gnu_owners: AtomicI32,
    /// In libc++abi's dependent record, the address of the primary's value.
    llvm_owners: AtomicUsize,
}

/// `__cxa_exception`, as far as the libraries agree on it.
#[repr(C)]
struct Fields {
    /// In libstdc++'s dependent record, the address of the primary's value.
    thrown_type: *const c_void,
    destroy_value: Option<unsafe extern "C-unwind" fn(NonNull<c_void>)>,
    unexpected_handler: TerminateHandler,
    terminate_handler: TerminateHandler,
    next_caught: Cell<*mut c_void>,
    /// How many handlers hold the exception; negated while it is being rethrown.
    handlers: Cell<c_int>,
    selector: Cell<c_int>,
    action: Cell<usize>,
    table: Cell<Option<LoadedTable>>,
    type_base: Cell<usize>,
    /// What `__cxa_begin_catch` returns.
    caught_value: Cell<*mut c_void>,
    header: Header,
}

/// The thrown value in a record of ours.
#[repr(C)]
struct Payload {
    object: Id,
    /// Named after the object's class, which `std::terminate` then prints.
    thrown_type: TypeInfo,
    retains_object: AtomicBool,
    is_box: bool,
}

#[repr(C)]
struct Allocation {
    prefix: Prefix,
    fields: Fields,
    payload: Payload,
}

const _: () = assert!(offset_of!(Allocation, fields) == 16 && offset_of!(Allocation, payload) == 128);

/// How a new record holds its object.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// It takes over a reference.
    Retained,
    Unretained,
    /// The object is the box around an opaque exception, and belongs to whoever made it.
    Box,
}

#[derive(Clone, Copy)]
pub struct Record(NonNull<Fields>);

impl Record {
    /// A record that counts as in flight, and is about to be raised or handed to a handler.
    /// A C++ library that arrives later finds `terminate` in it as the terminate handler.
    pub fn new(object: Id, hold: Hold, terminate: TerminateHandler) -> Self {
        let library = Library::find();
        let class = match library.map(|library| library.flavor) {
            Some(Flavor::Llvm) => LLVM_CLASS,
            Some(Flavor::Gnu) | None => GNU_CLASS,
        };
        let terminate_handler = library.and_then(Library::terminate_handler).unwrap_or(terminate);
        // SAFETY: any size may be asked for.
        let memory = unsafe { libc::malloc(size_of::<Allocation>()) }.cast::<Allocation>();
        let Some(memory) = NonNull::new(memory) else { fatal!("out of memory while throwing an exception") };
        let contents = Allocation {
            prefix: Prefix { gnu_owners: 1.into(), llvm_owners: 1.into() },
            fields: Fields {
                thrown_type: memory
                    .as_ptr()
                    .wrapping_byte_add(offset_of!(Allocation, payload) + offset_of!(Payload, thrown_type))
                    .cast(),
                destroy_value: Some(destroy_payload),
                unexpected_handler: library.and_then(Library::unexpected_handler).unwrap_or(terminate_handler),
                terminate_handler,
                next_caught: Cell::default(),
                handlers: Cell::default(),
                selector: Cell::default(),
                action: Cell::default(),
                table: Cell::default(),
                type_base: Cell::default(),
                caught_value: Cell::default(),
                header: Header::new(class, drop_owner),
            },
            payload: Payload {
                object,
                thrown_type: TypeInfo::of_thrown(object),
                retains_object: (hold == Hold::Retained).into(),
                is_box: hold == Hold::Box,
            },
        };
        // SAFETY: the memory is new, large enough, and 16-aligned like all that `malloc` returns.
        let record = unsafe {
            memory.write(contents);
            Self(memory.byte_add(offset_of!(Allocation, fields)).cast())
        };
        record.count_in_flight(1);
        record
    }

    /// The record around `exception`, unless that is foreign.
    pub fn of(exception: Exception) -> Option<Self> {
        matches!(exception.class() & !DEPENDENT, GNU_CLASS | LLVM_CLASS)
            // SAFETY: these classes promise that the header is the last of the fields.
            .then(|| Self(unsafe { exception.header().byte_sub(offset_of!(Fields, header)) }.cast()))
    }

    pub fn exception(self) -> Exception {
        // SAFETY: the header is as valid as the record.
        unsafe { Exception::from_header(self.0.byte_add(offset_of!(Fields, header)).cast()) }
    }

    pub fn flavor(self) -> Flavor {
        if self.exception().class() & !DEPENDENT == LLVM_CLASS { Flavor::Llvm } else { Flavor::Gnu }
    }

    pub fn thrown_type(self) -> TypeRef {
        // SAFETY: a primary record names the type of its value.
        unsafe { TypeRef::new(NonNull::new_unchecked(self.primary().fields().thrown_type.cast_mut())) }
    }

    /// The address of the thrown value.
    pub fn value(self) -> NonNull<c_void> {
        // SAFETY: the value follows a primary record's fields.
        unsafe { self.primary().0.add(1).cast() }
    }

    /// The thrown object, which may be nil; `None` for a value of C++.
    pub fn object(self) -> Option<Id> {
        // SAFETY: a value of an Objective-C type is an object pointer.
        self.thrown_type().is_objc().then(|| unsafe { self.value().cast().read() })
    }

    /// What a handler for `wanted`, a type of C++, receives if it takes this value of C++.
    pub fn caught_as(self, wanted: TypeRef) -> Option<*mut c_void> {
        // SAFETY: a record holds a value of its thrown type, and has its library's flavor.
        unsafe { wanted.catch_value(self.thrown_type(), self.value(), self.flavor()) }
    }

    pub fn is_box(self) -> bool {
        self.payload().is_some_and(|payload| payload.is_box)
    }

    /// Leaves what `__cxa_begin_catch` and `__cxa_call_unexpected` expect from a personality.
    pub fn prepare_for_cxx(self, table: LoadedTable, selector: c_int, value: *mut c_void) {
        let fields = self.fields();
        fields.selector.set(selector);
        fields.table.set(Some(table));
        fields.type_base.set(0);
        fields.caught_value.set(value);
    }

    /// What `__cxa_begin_catch` does.
    pub fn begin_catch(self) {
        let fields = self.fields();
        let handlers = fields.handlers.get();
        fields.handlers.set(handlers.abs() + 1);
        self.count_in_flight(-1);
        if let (0, Some(globals)) = (handlers, self.globals()) {
            fields.next_caught.set(globals.caught.replace(self.list_entry()));
        }
    }

    /// What `__cxa_end_catch` does. Can run user code.
    ///
    /// # Safety
    /// This ends a [`Self::begin_catch`], and the record is not used again.
    pub unsafe fn end_catch(self) {
        let fields = self.fields();
        let handlers = fields.handlers.get();
        fields.handlers.set(handlers - handlers.signum());
        if handlers.abs() == 1
            && let Some(globals) = self.globals().filter(|globals| globals.caught.get() == self.list_entry())
        {
            globals.caught.set(fields.next_caught.get());
        }
        if handlers == 1 {
            // SAFETY: that was the last handler, and it did not rethrow.
            unsafe { self.exception().delete() }
        }
    }

    /// Whether a handler holds the exception and has not rethrown it.
    pub fn is_caught(self) -> bool {
        self.fields().handlers.get() > 0
    }

    /// Keeps the handlers that hold the exception from deleting it as it unwinds them.
    pub fn mark_rethrown(self) {
        if self.is_caught() {
            self.fields().handlers.update(|handlers| -handlers);
            self.count_in_flight(1);
        }
    }

    /// A box took the exception without catching it in the sense of C++.
    pub fn enter_box(self) {
        self.fields().selector.set(IN_A_BOX);
        self.count_in_flight(-1);
    }

    /// Undoes [`Self::enter_box`], if that applies: a box rethrows behind the runtime's back.
    pub fn leave_box(self) {
        if self.fields().selector.get() == IN_A_BOX {
            self.fields().selector.set(0);
            self.count_in_flight(1);
        }
    }

    /// Whether the exception came out of a `std::exception_ptr`.
    pub fn is_dependent(self) -> bool {
        self.exception().class() & DEPENDENT != 0
    }

    /// The object, if the record has a reference to it.
    pub fn retained_object(self) -> Id {
        // ORDERING: Relaxed; the flag changes only while the record has a single owner.
        self.payload().filter(|payload| payload.retains_object.load(Relaxed))?.object
    }

    /// Takes the record's reference to its object, if it has one that no other owner relies on.
    pub fn take_reference(self) -> Id {
        let payload = self.payload()?;
        let primary = self.primary();
        let prefix = primary.prefix();
        // ORDERING: Relaxed; with one owner, which is this thread, nobody else reads or writes.
        let owners = match self.flavor() {
            Flavor::Gnu => prefix.gnu_owners.load(Relaxed) as usize,
            Flavor::Llvm => prefix.llvm_owners.load(Relaxed),
        };
        let is_unshared = owners == 1 && self.fields().handlers.get() == 0;
        payload.object.filter(|_| is_unshared && payload.retains_object.swap(false, Relaxed))
    }

    pub fn count_in_flight(self, change: i32) {
        // Saturating, since the library may have arrived while the exception was in flight.
        if let Some(globals) = self.globals() {
            globals.in_flight.update(|count| count.saturating_add_signed(change));
        }
    }

    fn globals(self) -> Option<&'static Globals> {
        // Ours searched when it was made. Any other may be the first sign of a C++ library.
        let library = if self.thrown_type().is_of_thrown() { Library::known() } else { Library::find() };
        library.filter(|library| library.flavor == self.flavor()).map(Library::globals)
    }

    fn list_entry(self) -> *mut c_void {
        self.0.as_ptr().wrapping_byte_sub(list_offset(self.flavor())).cast()
    }

    fn primary(self) -> Self {
        let value = match self.flavor() {
            _ if !self.is_dependent() => return self,
            Flavor::Gnu => self.fields().thrown_type.cast_mut(),
            // ORDERING: Relaxed; this is no count, and was set before the record was thrown.
            Flavor::Llvm => ptr::with_exposed_provenance_mut(self.prefix().llvm_owners.load(Relaxed)),
        };
        // SAFETY: a dependent record owns its primary, whose fields precede the value.
        Self(unsafe { NonNull::new_unchecked(value).cast::<Fields>().sub(1) })
    }

    fn fields(&self) -> &Fields {
        // SAFETY: a record is valid while its exception is, and what changes in it is in cells.
        unsafe { self.0.as_ref() }
    }

    /// Not for a dependent record of libstdc++, which has none.
    fn prefix(&self) -> &Prefix {
        // SAFETY: every other record has one, in the same allocation.
        unsafe { self.0.cast::<Prefix>().sub(1).as_ref() }
    }

    fn payload(&self) -> Option<&Payload> {
        // SAFETY: only `new` makes a value with such a type.
        self.thrown_type().is_of_thrown().then(|| unsafe { self.value().cast().as_ref() })
    }
}

/// The exception in the calling thread's innermost C++ handler, which may be foreign.
pub fn innermost_caught_by(library: &Library) -> Option<Exception> {
    let entry = NonNull::new(library.globals().caught.get())?;
    let header = entry.as_ptr().wrapping_byte_add(list_offset(library.flavor) + offset_of!(Fields, header));
    // SAFETY: the library worked the entry out from the address of a header, and keeps an exception
    // alive while it is on this list.
    Some(unsafe { Exception::from_header(NonNull::new_unchecked(header.cast())) })
}

/// How far before the fields a library takes a record to start.
fn list_offset(flavor: Flavor) -> usize {
    match flavor {
        Flavor::Gnu => 0,
        Flavor::Llvm => size_of::<Prefix>(),
    }
}

unsafe extern "C-unwind" fn drop_owner(_reason: c_int, exception: Exception) {
    let Some(record) = Record::of(exception) else { return };
    let prefix = record.prefix();
    // ORDERING: AcqRel, as in the libraries' `exception_ptr`: the last owner sees all others' writes.
    let was_last = match record.flavor() {
        Flavor::Gnu => prefix.gnu_owners.fetch_sub(1, AcqRel) == 1,
        Flavor::Llvm => prefix.llvm_owners.fetch_sub(1, AcqRel) == 1,
    };
    if was_last {
        // SAFETY: `Record::new` made this record, and it has no owner left.
        unsafe {
            destroy_payload(record.value());
            libc::free(record.0.byte_sub(offset_of!(Allocation, fields)).as_ptr().cast());
        }
    }
}

unsafe extern "C-unwind" fn destroy_payload(value: NonNull<c_void>) {
    // SAFETY: this is the destructor of a payload, so it runs once and alone.
    let payload = unsafe { value.cast::<Payload>().read() };
    if payload.retains_object.into_inner() {
        memory::release(payload.object);
    }
}
