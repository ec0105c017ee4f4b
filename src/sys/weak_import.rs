//! Functions that a process may or may not have.

/// Defines a static that holds the function if some image in the process has it.
macro_rules! weak_import {
    ($name:ident = $symbol:ident: $type:ty) => {
        std::arch::global_asm!(
            concat!(".weak ", stringify!($symbol)),
            concat!(".pushsection .data.rel.ro.", stringify!($name), ",\"aw\""),
            ".p2align 3",
            concat!(".globl ", stringify!($name)),
            concat!(".hidden ", stringify!($name)),
            concat!(stringify!($name), ": .8byte ", stringify!($symbol)),
            ".popsection",
        );
        unsafe extern "C" {
            safe static $name: Option<$type>;
        }
    };
}

pub(crate) use weak_import;
