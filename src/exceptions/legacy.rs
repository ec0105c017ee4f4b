//! Tells apart the two ABIs that share `__gnu_objc_personality_v0`.
//!
//! In the objfw and early gnustep ABIs, a null catch type is `@catch (...)` or `@finally`. In the
//! gcc ABI it may also be `@catch (id)`, which must never be entered without an object. The tables
//! look the same, so the answer comes from the modules that the function's image has registered.

use super::log::Log;
use crate::sys::image::Image;

#[derive(Clone, Copy)]
struct Module {
    address: usize,
    is_gcc_abi: bool,
}

static MODULES: Log<Module> = Log::new();

/// The loader calls this for each module passed to `__objc_exec_class`.
pub fn note_legacy_module(address: usize, is_gcc_abi: bool) {
    MODULES.push(Module { address, is_gcc_abi });
}

/// Whether a null catch type in `function` is known not to stand for `id`.
pub(super) fn null_type_takes_anything(function: usize) -> bool {
    Image::at(function).is_some_and(|image| {
        let mut modules = MODULES.iter().filter(|module| image.contains(module.address)).peekable();
        modules.peek().is_some() && modules.all(|module| !module.is_gcc_abi)
    })
}
