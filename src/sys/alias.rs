//! Further names for an exported variable. libobjc-nsobject compiles this file too.

/// Defines the symbol `$name` at `$target`, a symbol or the operand `{}`.
///
/// A non-PIE program may copy the variable, and GNU ld moves only weak names along to the copy.
/// But for aarch64 it cannot link such a program at all if its data points to a weak name.
macro_rules! alias {
    ($name:expr, $target:expr $(, sym $operand:path)?) => {
        #[cfg(target_arch = "x86_64")]
        std::arch::global_asm!(concat!(".weak \"", $name, "\"; .set \"", $name, "\", ", $target) $(, sym $operand)?);
        #[cfg(target_arch = "aarch64")]
        std::arch::global_asm!(concat!(".globl \"", $name, "\"; .set \"", $name, "\", ", $target) $(, sym $operand)?);
    };
}

pub(crate) use alias;
