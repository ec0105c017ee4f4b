//! Throwing and catching, for every compiler ABI and together with C++.
//!
//! A thrown object travels in a [`record`] laid out as a C++ exception, so that libstdc++ and
//! libc++abi handle it as one of their own: `catch (...)`, `throw;` and `std::exception_ptr` need
//! no help. The runtime makes, matches and frees such records itself, and so needs neither
//! library; when one is present it shares that library's per-thread state ([`cxx`]).
//!
//! Exceptions of other languages, and the forced unwinding of `pthread_exit` and cancellation,
//! are called foreign here. Anything that holds no object, C++'s own included, is [`opaque`] to
//! Objective-C handlers.
//!
//! Each file uses only those before it in this order: [`lsda`], [`unwind`], [`cxx`], [`hooks`],
//! [`type_info`], [`record`], [`opaque`], [`handlers`], [`throw`](mod@throw),
//! [`personality`](mod@personality).

mod cxx;
mod handlers;
pub mod hooks;
mod legacy;
mod log;
pub mod lsda;
mod opaque;
mod personality;
mod record;
mod throw;
mod type_info;
mod unwind;

pub use handlers::{begin_catch, end_catch};
pub use legacy::note_legacy_module;
pub use personality::{Dialect, personality};
pub use throw::{rethrow, terminate, throw};
pub use type_info::{TypeInfo, Vtable};
pub use unwind::{Exception, Frame, Phase, Reason};
