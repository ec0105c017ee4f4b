//! What a frame of Objective-C or Objective-C++ does about an exception.
//!
//! One routine serves every ABI. Both passes work the answer out from the frame's table, since a
//! foreign exception has no room to keep it.

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};

use super::lsda::{self, Action, CallSite, LandingPad, Table};
use super::record::{Hold, Record};
use super::type_info::{self, ID_NAME, TypeRef};
use super::unwind::{Exception, Frame, LoadedTable, Phase, Reason};
use super::{handlers, legacy, opaque, throw};
use crate::memory::{self, ownership, pool};
use crate::model::{ClassRef, Object, registry};
use crate::sys::fatal;

/// What the catch types in a function's table are, and what its handlers expect.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Class names, in Objective-C++ mixed with `type_info`. A handler for objects receives the
    /// object itself, and tells the runtime neither when it starts nor when it ends.
    Gnu,
    /// Class names.
    Gnustep,
    /// `type_info`: Objective-C++ for gnustep, and both languages for Apple's ABI.
    TypeInfo,
}

pub fn personality(dialect: Dialect, version: c_int, phase: Phase, exception: Exception, frame: Frame) -> Reason {
    if version != 1 {
        return Reason::FatalInSearch;
    }
    if phase.is_search() || phase.is_forced() {
        notice_rethrow(exception, phase);
    }
    let Some(table) = frame.table() else { return Reason::ContinueUnwind };
    let visit = Visit { dialect, phase, exception, frame, table };
    visit.run().unwrap_or_else(|error| {
        fatal!("cannot read the exception table of the function at {:#x}: {error}", frame.function())
    })
}

/// Boxes, and `@finally` in gnustep's Objective-C++, rethrow by calling the unwinder themselves.
/// Left at that, the end of the `@finally` block would delete the exception in flight, and if it
/// had no handler the unwinder would return to code that does not expect it.
fn notice_rethrow(exception: Exception, phase: Phase) {
    if let Some(record) = Record::of(exception) {
        record.leave_box();
    }
    if handlers::is_caught(exception) {
        if phase.is_search() {
            throw::send_on(exception);
        }
        handlers::mark_rethrown(exception);
    }
}

/// A catch type that is not null.
enum Wanted<'a> {
    /// An object of the class with this name, or with [`ID_NAME`] any object.
    Object(&'a CStr),
    Cxx(TypeRef),
}

/// Why a landing pad takes an exception.
#[derive(Clone, Copy)]
enum Match {
    Anything,
    Object,
    /// The exception is to be boxed in an instance of this class.
    Box(ClassRef),
    /// A handler of C++, which receives this.
    Cxx(*mut c_void),
    BrokenSpecification,
}

/// One exception meeting one frame.
struct Visit {
    dialect: Dialect,
    phase: Phase,
    exception: Exception,
    frame: Frame,
    table: LoadedTable,
}

impl Visit {
    fn run(&self) -> lsda::Result<Reason> {
        let table = Table::parse(self.table, self.frame.function())?;
        let pad = match table.call_site(self.frame.throw_address())? {
            CallSite::Lands(pad) => pad,
            CallSite::Unlisted if self.dialect == Dialect::TypeInfo => throw::unhandled(self.exception),
            CallSite::Unlisted | CallSite::NothingToDo => return Ok(Reason::ContinueUnwind),
        };
        let may_catch = self.phase.is_search() || self.phase.is_handler_frame() || self.phase.is_forced();
        let mut has_cleanup = false;
        for action in table.actions(pad) {
            let (selector, found) = match action? {
                Action::Catch(selector) if may_catch => (selector, self.catches(table.catch_type(selector)?)),
                Action::Filter(selector) if may_catch => (selector, self.breaks(&table, selector)?),
                action => {
                    has_cleanup |= action == Action::Cleanup;
                    continue;
                }
            };
            match found {
                Some(_) if self.phase.is_search() => return Ok(Reason::HandlerFound),
                Some(found) => return Ok(self.enter_handler(pad, selector, found)),
                None => {}
            }
        }
        if self.phase.is_handler_frame() {
            fatal!("an exception matcher or boxing hook changed its answer during unwinding");
        }
        Ok(if has_cleanup && !self.phase.is_search() {
            self.frame.land(pad, self.exception.header().as_ptr().cast(), 0)
        } else {
            Reason::ContinueUnwind
        })
    }

    fn catches(&self, catch_type: lsda::Pointer) -> Option<Match> {
        let record = Record::of(self.exception);
        let object = record.and_then(Record::object);
        let Some(address) = self.table.resolve(catch_type) else {
            let takes_it = self.dialect != Dialect::Gnu
                || object.is_some()
                || legacy::null_type_takes_anything(self.frame.function());
            return takes_it.then_some(Match::Anything);
        };
        match (self.wanted(address, object.is_some()), record, object) {
            (Wanted::Object(name), Some(record), Some(object)) => {
                type_info::handler_takes(name, record.thrown_type(), object).then_some(Match::Object)
            }
            (Wanted::Object(name), ..) if name == ID_NAME || self.phase.is_forced() => None,
            (Wanted::Object(name), ..) => opaque::box_class(self.exception)
                .filter(|&class| registry::class_named(name) == Some(class))
                .map(Match::Box),
            (Wanted::Cxx(_), _, Some(_)) => None,
            (Wanted::Cxx(wanted), Some(record), None) => record.caught_as(wanted).map(Match::Cxx),
            (Wanted::Cxx(wanted), None, None) => {
                let stand_in = if self.phase.is_forced() {
                    c"N10__cxxabiv115__forced_unwindE"
                } else {
                    c"N10__cxxabiv119__foreign_exceptionE"
                };
                (wanted.name() == stand_in).then_some(Match::Cxx(ptr::null_mut()))
            }
        }
    }

    fn wanted(&self, address: NonNull<c_void>, thrown_is_object: bool) -> Wanted<'_> {
        let cxx_type = match self.dialect {
            // SAFETY: this dialect's tables hold nothing else.
            Dialect::TypeInfo => Some(unsafe { TypeRef::new(address) }),
            Dialect::Gnu if !thrown_is_object => TypeRef::recognise(address),
            Dialect::Gnu | Dialect::Gnustep => None,
        };
        match cxx_type {
            Some(wanted) if wanted.is_objc() => Wanted::Object(wanted.name()),
            Some(wanted) => Wanted::Cxx(wanted),
            // SAFETY: it is a name, or else a `type_info`, whose first word ends in a zero byte.
            None => Wanted::Object(unsafe { CStr::from_ptr(address.as_ptr().cast()) }),
        }
    }

    /// Whether the exception breaks a specification. As in libstdc++, a foreign one has no type to
    /// hold against a list, and breaks only `throw()`.
    fn breaks(&self, table: &Table<LoadedTable>, selector: i32) -> lsda::Result<Option<Match>> {
        for allowed in table.allowed_types(selector) {
            if Record::of(self.exception).is_none() || self.catches(allowed?).is_some() {
                return Ok(None);
            }
        }
        if Record::of(self.exception).is_none() {
            throw::unhandled(self.exception);
        }
        Ok(Some(Match::BrokenSpecification))
    }

    fn enter_handler(&self, pad: LandingPad, selector: i32, found: Match) -> Reason {
        let record = match found {
            Match::Box(class) => {
                Some(Record::new(opaque::put_in_box(self.exception, class), Hold::Box, throw::terminate))
            }
            _ => Record::of(self.exception),
        };
        let exception = record.map_or(self.exception, Record::exception);
        let object = record.and_then(Record::object);
        let value = match (found, object) {
            (Match::Cxx(value), _) => value,
            (_, Some(object)) => object.map_or(ptr::null_mut(), |object: Object| object.as_ptr().cast()),
            (_, None) => opaque::token(exception),
        };
        if let Some(record) = record {
            record.prepare_for_cxx(self.table, selector, value);
            match (self.dialect, found, object) {
                (Dialect::Gnu, Match::Anything | Match::Object | Match::Box(_), Some(_)) => {
                    finish_before_handler(record);
                    return self.frame.land(pad, value, selector);
                }
                // Code written for libobjc2 owns the object in its handler, and may send `-dealloc`.
                (Dialect::Gnustep, Match::Object, _) if !may_be_last_owner(record) => {
                    memory::release(record.take_reference());
                }
                _ => {}
            }
        }
        self.frame.land(pad, exception.header().as_ptr().cast(), selector)
    }
}

/// Whether the object's other owners may be gone: a pool that unwinding drained, or whoever held
/// it before an `exception_ptr` did. The first shows only where the count can be known.
fn may_be_last_owner(record: Record) -> bool {
    record.is_dependent() || record.retained_object().and_then(ownership::owners) == Some(1)
}

/// Disposes of a record whose handler will not say when it is done with the object.
fn finish_before_handler(record: Record) {
    if may_be_last_owner(record) {
        pool::autorelease(record.take_reference());
    }
    record.begin_catch();
    // SAFETY: the handler gets only the object.
    unsafe { record.end_catch() }
}
