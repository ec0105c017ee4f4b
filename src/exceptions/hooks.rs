//! What a program or its Foundation can change about exceptions.

use std::ffi::c_int;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::model::hooks::Hook;
use crate::model::{ClassRef, Id, Object};

pub type UncaughtHandler = extern "C-unwind" fn(Id);
pub type Matcher = extern "C-unwind" fn(Option<ClassRef>, Id) -> c_int;
pub type Preprocessor = extern "C-unwind" fn(Id) -> Id;
pub type BoxClassFinder = extern "C-unwind" fn(u64) -> Option<ClassRef>;

#[unsafe(export_name = "_objc_unexpected_exception")]
pub static UNCAUGHT_HANDLER: Hook<UncaughtHandler> = Hook::unset();

#[unsafe(export_name = "_objc_class_for_boxing_foreign_exception")]
pub static BOX_CLASS_FINDER: Hook<BoxClassFinder> = Hook::unset();

pub static MATCHER: Hook<Matcher> = Hook::unset();
pub static PREPROCESSOR: Hook<Preprocessor> = Hook::unset();

/// Whether an object thrown by `__cxa_throw` is matched by its class or by the type it was
/// thrown as. Objects thrown by `objc_exception_throw` have only their class.
///
/// ORDERING: the setting guards no other data.
static MATCH_CXX_THROWS_BY_CLASS: AtomicBool = AtomicBool::new(true);

pub extern "C-unwind" fn default_matcher(wanted: Option<ClassRef>, object: Id) -> c_int {
    let class = object.and_then(Object::try_class);
    wanted.is_none_or(|wanted| class.is_some_and(|class| class.is_kind_of(wanted))).into()
}

pub extern "C-unwind" fn default_preprocessor(object: Id) -> Id {
    object
}

pub(super) fn matches(wanted: ClassRef, object: Id) -> bool {
    MATCHER.get().unwrap_or(default_matcher)(Some(wanted), object) != 0
}

pub(super) fn cxx_throws_match_by_class() -> bool {
    MATCH_CXX_THROWS_BY_CLASS.load(Relaxed)
}

/// Returns the old setting.
pub fn match_cxx_throws_by_class(by_class: bool) -> bool {
    MATCH_CXX_THROWS_BY_CLASS.swap(by_class, Relaxed)
}
