//! Reads the code between two return addresses.

#![forbid(unsafe_code)]

/// Whether `code` only moves data about, and then ends with a call.
pub fn leads_straight_to_a_call(mut code: &[u8]) -> bool {
    loop {
        code = match code {
            // `call rel32`, also as a linker pads it; `call [rip + disp32]`; `call register`.
            [0xe8, _, _, _, _] | [0x67, 0xe8, _, _, _, _] | [0xff, 0x15, _, _, _, _] => return true,
            [0xff, 0xd0..=0xd7] | [0x41, 0xff, 0xd0..=0xd7] => return true,
            // `nop`, and a `jmp` to the next instruction.
            [0x90, rest @ ..] | [0xeb, 0, rest @ ..] | [0xe9, 0, 0, 0, 0, rest @ ..] => rest,
            // A 64-bit `mov`, to or from a register.
            [0x48..=0x4f, 0x89 | 0x8b, operands @ ..] => after_operands(operands).unwrap_or_default(),
            _ => return false,
        }
    }
}

/// Skips a ModRM byte, and the SIB byte and displacement that it calls for.
fn after_operands(code: &[u8]) -> Option<&[u8]> {
    let (mode, base) = (code.first()? >> 6, code.first()? & 7);
    let has_sib = mode != 3 && base == 4;
    let base = if has_sib { code.get(1)? & 7 } else { base };
    let displacement = match (mode, base) {
        (0, 5) | (2, _) => 4,
        (1, _) => 1,
        _ => 0,
    };
    code.get(1 + usize::from(has_sib) + displacement..)
}

/// The body of a naked function that jumps to `$target`, passing its own return address after its
/// one, four or five arguments.
macro_rules! pass_return_address {
    (1, $target:path) => { $crate::arch::return_site::pass_return_address!("rsi", $target) };
    (4, $target:path) => { $crate::arch::return_site::pass_return_address!("r8", $target) };
    (5, $target:path) => { $crate::arch::return_site::pass_return_address!("r9", $target) };
    ($register:literal, $target:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc", "endbr64", concat!("mov ", $register, ", [rsp]"), "jmp {}", ".cfi_endproc", sym $target,
        )
    };
}

pub(crate) use pass_return_address;

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: &[u8] = &[0xe8, 1, 2, 3, 4];
    const MOVE_RESULT: &[u8] = &[0x48, 0x89, 0xc7];

    #[test]
    fn moves_may_come_between() {
        let (spill, reload) = (&[0x48, 0x89, 0x44, 0x24, 0xc3][..], &[0x48, 0x8b, 0xbd, 0xe8, 0xfe, 0xff, 0xff][..]);
        assert!(leads_straight_to_a_call(&[MOVE_RESULT, CALL].concat()));
        assert!(leads_straight_to_a_call(&[spill, &[0xe9, 0, 0, 0, 0], reload, CALL].concat()));
    }

    #[test]
    fn calls_jumps_and_returns_may_not() {
        for between in [CALL, &[0xff, 0xd3], &[0xeb, 1, 0x90], &[0xc3], &[0x48, 0x8b]] {
            assert!(!leads_straight_to_a_call(&[between, MOVE_RESULT, CALL].concat()));
        }
        assert!(!leads_straight_to_a_call(MOVE_RESULT));
    }
}
