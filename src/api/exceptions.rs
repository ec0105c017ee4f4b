//! `<objc/objc-exception.h>`, and what compilers emit for `@try` and `@throw`.

use std::ffi::{c_int, c_void};

use crate::exceptions::hooks::{self, Matcher, Preprocessor, UncaughtHandler};
use crate::exceptions::{self, Dialect, Exception, Frame, Phase, Reason, TypeInfo, Vtable};

/// # Safety
/// `thrown` is nil, an object, or what a running `@catch (...)` or `@finally` received.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_exception_throw(thrown: *mut c_void) -> ! {
    // SAFETY: the caller's promise.
    unsafe { exceptions::throw(thrown) }
}

/// The gnustep ABIs pass the exception and Apple's does not; it is the innermost caught in both.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_exception_rethrow() -> ! {
    exceptions::rethrow()
}

/// # Safety
/// `exception` is what a landing pad received.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_begin_catch(exception: Exception) -> *mut c_void {
    exceptions::begin_catch(exception)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_end_catch() {
    exceptions::end_catch();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_terminate() -> ! {
    exceptions::terminate()
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setUncaughtExceptionHandler(handler: Option<UncaughtHandler>) -> Option<UncaughtHandler> {
    hooks::UNCAUGHT_HANDLER.replace(handler)
}

/// Never returns null, so that the new matcher can call the old.
#[unsafe(no_mangle)]
pub extern "C" fn objc_setExceptionMatcher(matcher: Option<Matcher>) -> Matcher {
    hooks::MATCHER.replace(matcher).unwrap_or(hooks::default_matcher)
}

/// Never returns null, so that the new preprocessor can call the old.
#[unsafe(no_mangle)]
pub extern "C" fn objc_setExceptionPreprocessor(preprocessor: Option<Preprocessor>) -> Preprocessor {
    hooks::PREPROCESSOR.replace(preprocessor).unwrap_or(hooks::default_preprocessor)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_set_apple_compatible_objcxx_exceptions(enabled: c_int) -> c_int {
    hooks::match_cxx_throws_by_class(enabled != 0).into()
}

macro_rules! personalities {
    ($($name:ident: $dialect:ident,)*) => {$(
        /// # Safety
        /// Only the unwinder calls this.
        #[unsafe(no_mangle)]
        pub unsafe extern "C-unwind" fn $name(
            version: c_int,
            phase: Phase,
            _class: u64,
            exception: Exception,
            frame: Frame,
        ) -> Reason {
            exceptions::personality(Dialect::$dialect, version, phase, exception, frame)
        }
    )*};
}

personalities! {
    __gnu_objc_personality_v0: Gnu,
    __gnustep_objc_personality_v0: Gnustep,
    __gnustep_objcxx_personality_v0: TypeInfo,
    __objc_personality_v0: TypeInfo,
}

#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
static GNUSTEP_VTABLE: Vtable = Vtable::DECLARED;

#[unsafe(export_name = "__objc_id_type_info")]
static GNUSTEP_ID: TypeInfo = TypeInfo::ID;

#[unsafe(export_name = "objc_ehtype_vtable")]
static APPLE_VTABLE: Vtable = Vtable::DECLARED;

#[unsafe(export_name = "OBJC_EHTYPE_id")]
static APPLE_ID: TypeInfo = TypeInfo::ID;
