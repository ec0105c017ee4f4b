//! Reads the code between two return addresses.

#![forbid(unsafe_code)]

/// Each is a mask, and what an instruction has under it.
const CALLS: [(u32, u32); 2] = [
    (0xfc00_0000, 0x9400_0000), // bl
    (0xffff_fc1f, 0xd63f_0000), // blr
];
const MOVES: [(u32, u32); 7] = [
    (0xffe0_ffe0, 0xaa00_03e0), // mov between registers, which includes the marker `mov x29, x29`
    (0xff80_0000, 0xf900_0000), // str and ldr
    (0xffa0_0c00, 0xf800_0000), // stur and ldur
    (0x9f00_0000, 0x9000_0000), // adrp, before a call through the GOT
    (0xbf80_0000, 0x9100_0000), // add and sub, to reach a far part of the frame
    (0xffff_ffff, 0x1400_0001), // b to the next instruction
    (0xffff_ffff, 0xd503_201f), // nop
];

/// Whether `code` only moves data about, and then ends with a call.
pub fn leads_straight_to_a_call(code: &[u8]) -> bool {
    let is_among =
        |word, forms: &[(u32, u32)]| forms.iter().any(|&(mask, bits)| u32::from_le_bytes(word) & mask == bits);
    let ([between @ .., last], []) = code.as_chunks() else { return false };
    is_among(*last, &CALLS) && between.iter().all(|&word| is_among(word, &MOVES))
}

/// The body of a naked function that jumps to `$target`, passing its own return address after its
/// one, four or five arguments. `hint #34` is `bti c`.
macro_rules! pass_return_address {
    ($arguments:literal, $target:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc", "hint #34", concat!("mov x", $arguments, ", x30"), "b {}", ".cfi_endproc", sym $target,
        )
    };
}

pub(crate) use pass_return_address;
