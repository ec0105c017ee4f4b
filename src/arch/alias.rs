//! Exported symbols that Rust cannot define. libobjc-nsobject compiles this file too.

/// Defines the symbol `$name` at `$target`, a symbol or the operand `{}`.
///
/// A non-PIE program may copy the variable, and GNU ld moves only weak names along to the copy.
/// But for aarch64 it cannot link such a program at all if its data points to a weak name.
macro_rules! alias {
    ($name:expr, $target:expr $(, sym $operand:path)?) => {
        #[cfg(not(target_arch = "aarch64"))]
        std::arch::global_asm!(concat!(".weak \"", $name, "\"; .set \"", $name, "\", ", $target) $(, sym $operand)?);
        #[cfg(target_arch = "aarch64")]
        std::arch::global_asm!(concat!(".globl \"", $name, "\"; .set \"", $name, "\", ", $target) $(, sym $operand)?);
    };
}

/// Defines a 32-bit constant. rustc cannot export a name with `#` in it, which starts a comment in
/// the linker script that it writes.
macro_rules! exported_i32 {
    ($name:expr, $value:expr) => {
        std::arch::global_asm!(
            ".pushsection .rodata.objc_exported_i32,\"a\",%progbits",
            ".p2align 2",
            concat!(".globl \"", $name, "\""),
            concat!(".type \"", $name, "\", %object"),
            concat!(".size \"", $name, "\", 4"),
            concat!("\"", $name, "\": .4byte {}"),
            ".popsection",
            const $value,
        );
    };
}

pub(crate) use {alias, exported_i32};
