//! Reads a function's exception table, its "language-specific data area" in `.gcc_except_table`.
//!
//! The table is a header, a sorted list of call sites, chains of actions, the catch types
//! (indexed backwards from a base) and the exception specifications (forwards from that base).
//! Nothing here follows a pointer or uses the runtime's state, so it can be fuzzed.
#![forbid(unsafe_code)]

use std::{fmt, iter};

/// The most entries in one chain of actions, which a damaged table can make circular.
const MAX_ACTIONS: usize = 1 << 16;

/// The `DW_EH_PE_*` constants: a format in the low four bits, then what it is relative to.
mod encoding {
    pub const OMITTED: u8 = 0xff;
    pub const FORMAT_MASK: u8 = 0x0f;
    pub const WORD: u8 = 0x00;
    pub const ULEB128: u8 = 0x01;
    pub const U16: u8 = 0x02;
    pub const U32: u8 = 0x03;
    pub const U64: u8 = 0x04;
    pub const SLEB128: u8 = 0x09;
    pub const I16: u8 = 0x0a;
    pub const I32: u8 = 0x0b;
    pub const I64: u8 = 0x0c;
    pub const BASE_MASK: u8 = 0x70;
    pub const ABSOLUTE: u8 = 0x00;
    pub const PC_RELATIVE: u8 = 0x10;
    pub const INDIRECT: u8 = 0x80;
}

/// The bytes of a table. One in a loaded image does not state its length, so this is not a slice.
pub trait Bytes: Copy {
    fn byte(self, offset: usize) -> Option<u8>;
    /// Where the first byte is loaded, for pointers that are relative to their own place.
    fn address(self) -> usize;
}

impl Bytes for &[u8] {
    fn byte(self, offset: usize) -> Option<u8> {
        self.get(offset).copied()
    }

    fn address(self) -> usize {
        self.as_ptr().addr()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    OutOfBounds,
    NumberTooLong,
    Encoding(u8),
    NoTypes,
    TooManyActions,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfBounds => f.write_str("an offset leads outside it"),
            Self::NumberTooLong => f.write_str("a number is too long"),
            Self::Encoding(code) => write!(f, "pointer encoding {code:#04x} is not supported"),
            Self::NoTypes => f.write_str("an action names a type, but there are none"),
            Self::TooManyActions => write!(f, "a call has more than {MAX_ACTIONS} actions"),
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointer {
    Null,
    Direct(usize),
    /// The address of a word that holds the pointer.
    Indirect(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallSite {
    /// The compiler took it that this call cannot throw.
    Unlisted,
    NothingToDo,
    Lands(LandingPad),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LandingPad {
    pub address: usize,
    /// One more than the offset of the first action; zero for a plain cleanup.
    actions: usize,
}

/// Something a landing pad can do. The number is the selector that makes it do that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Cleanup,
    /// A handler for [`Table::catch_type`].
    Catch(i32),
    /// A C++ exception specification, broken by all but [`Table::allowed_types`].
    Filter(i32),
}

pub struct Table<B> {
    bytes: B,
    function: usize,
    landing_base: usize,
    type_encoding: u8,
    type_base: Option<usize>,
    site_encoding: u8,
    sites_start: usize,
    actions_start: usize,
}

impl<B: Bytes> Table<B> {
    /// Reads the header of the table for the code that starts at `function`.
    pub fn parse(bytes: B, function: usize) -> Result<Self> {
        let mut reader = Reader { bytes, offset: 0 };
        let landing_base = match reader.byte()? {
            encoding::OMITTED => function,
            code => match reader.pointer(code)? {
                Pointer::Null => 0,
                Pointer::Direct(address) => address,
                Pointer::Indirect(_) => return Err(Error::Encoding(code)),
            },
        };
        let type_encoding = reader.byte()?;
        let type_base = match type_encoding {
            encoding::OMITTED => None,
            _ => Some(reader.forward_offset()?),
        };
        let site_encoding = reader.byte()?;
        let actions_start = reader.forward_offset()?;
        let sites_start = reader.offset;
        Ok(Self { bytes, function, landing_base, type_encoding, type_base, site_encoding, sites_start, actions_start })
    }

    /// What to do when the instruction that covers `address` throws.
    pub fn call_site(&self, address: usize) -> Result<CallSite> {
        let wanted = address.wrapping_sub(self.function);
        let mut reader = self.reader(self.sites_start);
        while reader.offset < self.actions_start {
            let start = reader.number(self.site_encoding)?;
            let length = reader.number(self.site_encoding)?;
            let pad = reader.number(self.site_encoding)?;
            let actions = reader.unsigned()?;
            match wanted.checked_sub(start) {
                None => break,
                Some(inside) if inside >= length => {}
                Some(_) if pad == 0 => return Ok(CallSite::NothingToDo),
                Some(_) => {
                    let address = self.landing_base.wrapping_add(pad);
                    return Ok(CallSite::Lands(LandingPad { address, actions }));
                }
            }
        }
        Ok(CallSite::Unlisted)
    }

    /// The actions of `pad`, innermost first. An error is the last item.
    pub fn actions(&self, pad: LandingPad) -> impl Iterator<Item = Result<Action>> {
        let plain_cleanup = (pad.actions == 0).then_some(Ok(Action::Cleanup));
        let mut next = pad.actions.checked_sub(1).map(|at| self.actions_start.wrapping_add(at));
        let mut seen = 0;
        plain_cleanup.into_iter().chain(iter::from_fn(move || {
            let offset = next.take()?;
            seen += 1;
            if seen > MAX_ACTIONS {
                return Some(Err(Error::TooManyActions));
            }
            Some(self.action(offset).map(|(action, following)| {
                next = following;
                action
            }))
        }))
    }

    /// The type of an [`Action::Catch`]; null for a handler that takes anything.
    pub fn catch_type(&self, selector: i32) -> Result<Pointer> {
        self.numbered_type(selector.unsigned_abs() as usize)
    }

    /// The types that an [`Action::Filter`] lets through. An error is the last item.
    pub fn allowed_types(&self, selector: i32) -> impl Iterator<Item = Result<Pointer>> {
        let skip = (selector.unsigned_abs() as usize).saturating_sub(1);
        let mut next = Some(self.type_base.map(|base| base.wrapping_add(skip)));
        iter::from_fn(move || {
            let offset = next.take()?.ok_or(Error::NoTypes);
            let entry = offset.and_then(|offset| self.allowed_type(offset)).transpose()?;
            Some(entry.map(|(pointer, following)| {
                next = Some(Some(following));
                pointer
            }))
        })
    }

    /// The action at `offset`, and the offset of the next in its chain.
    fn action(&self, offset: usize) -> Result<(Action, Option<usize>)> {
        let mut reader = self.reader(offset);
        let action = match i32::try_from(reader.signed()?).or(Err(Error::NumberTooLong))? {
            0 => Action::Cleanup,
            selector @ 1.. => Action::Catch(selector),
            selector => Action::Filter(selector),
        };
        let link = reader.offset;
        let next = match reader.signed()? {
            0 => None,
            distance => Some(link.checked_add_signed(distance).ok_or(Error::OutOfBounds)?),
        };
        Ok((action, next))
    }

    /// The entry of a specification at `offset`, and the offset of the next.
    fn allowed_type(&self, offset: usize) -> Result<Option<(Pointer, usize)>> {
        let mut reader = self.reader(offset);
        match reader.unsigned()? {
            0 => Ok(None),
            number => Ok(Some((self.numbered_type(number)?, reader.offset))),
        }
    }

    fn numbered_type(&self, number: usize) -> Result<Pointer> {
        let base = self.type_base.ok_or(Error::NoTypes)?;
        let width = fixed_width(self.type_encoding & encoding::FORMAT_MASK)?;
        let offset = number.checked_mul(width).and_then(|back| base.checked_sub(back));
        self.reader(offset.ok_or(Error::OutOfBounds)?).pointer(self.type_encoding)
    }

    fn reader(&self, offset: usize) -> Reader<B> {
        Reader { bytes: self.bytes, offset }
    }
}

fn fixed_width(format: u8) -> Result<usize> {
    match format {
        encoding::U16 | encoding::I16 => Ok(2),
        encoding::U32 | encoding::I32 => Ok(4),
        encoding::U64 | encoding::I64 | encoding::WORD => Ok(8),
        _ => Err(Error::Encoding(format)),
    }
}

/// Repeats the highest of the low `bits` bits of `value` in all those above.
fn extend_sign(value: usize, bits: u32) -> isize {
    let unused = usize::BITS.saturating_sub(bits);
    (value << unused).cast_signed() >> unused
}

struct Reader<B> {
    bytes: B,
    offset: usize,
}

impl<B: Bytes> Reader<B> {
    fn byte(&mut self) -> Result<u8> {
        let byte = self.bytes.byte(self.offset).ok_or(Error::OutOfBounds)?;
        self.offset += 1;
        Ok(byte)
    }

    /// A LEB128 number's value, and how many bits were written.
    // Each throw reads hundreds of these, nearly all of one byte.
    #[inline(always)]
    fn leb128(&mut self) -> Result<(usize, u32)> {
        let mut byte = self.byte()?;
        let (mut value, mut bits) = (usize::from(byte & 0x7f), 7);
        while byte & 0x80 != 0 {
            crate::sys::cold_path();
            if bits >= usize::BITS {
                return Err(Error::NumberTooLong);
            }
            byte = self.byte()?;
            value |= usize::from(byte & 0x7f) << bits;
            bits += 7;
        }
        Ok((value, bits))
    }

    #[inline(always)]
    fn unsigned(&mut self) -> Result<usize> {
        Ok(self.leb128()?.0)
    }

    #[inline(always)]
    fn signed(&mut self) -> Result<isize> {
        self.leb128().map(|(value, bits)| extend_sign(value, bits))
    }

    /// A distance from its own end, as an offset in the table.
    fn forward_offset(&mut self) -> Result<usize> {
        self.unsigned()?.checked_add(self.offset).ok_or(Error::OutOfBounds)
    }

    /// A number; a negative one wraps around.
    #[inline(always)]
    fn number(&mut self, format: u8) -> Result<usize> {
        if format == encoding::ULEB128 {
            return self.unsigned();
        }
        // A copy, so that the reader itself can stay in registers.
        let mut rest = Self { ..*self };
        rest.rarer_number(format).inspect(|_| self.offset = rest.offset)
    }

    #[inline(never)]
    fn rarer_number(&mut self, format: u8) -> Result<usize> {
        let bits = match format {
            encoding::SLEB128 => return self.signed().map(isize::cast_unsigned),
            _ => 8 * fixed_width(format)? as u32,
        };
        let mut value = 0;
        for shift in (0..bits).step_by(8) {
            value |= usize::from(self.byte()?) << shift;
        }
        Ok(match format {
            encoding::I16 | encoding::I32 => extend_sign(value, bits).cast_unsigned(),
            _ => value,
        })
    }

    fn pointer(&mut self, code: u8) -> Result<Pointer> {
        let base = match code & encoding::BASE_MASK {
            encoding::ABSOLUTE => 0,
            encoding::PC_RELATIVE => self.bytes.address().wrapping_add(self.offset),
            _ => return Err(Error::Encoding(code)),
        };
        Ok(match self.number(code & encoding::FORMAT_MASK)? {
            0 => Pointer::Null,
            value if code & encoding::INDIRECT == 0 => Pointer::Direct(base.wrapping_add(value)),
            value => Pointer::Indirect(base.wrapping_add(value)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const FUNCTION: usize = 0x1000;

    #[rustfmt::skip]
    const SAMPLE: &[u8] = &[
        0xff, 0x9b, 29, 0x01, 13,
        // Call sites: start, length, landing pad, action.
        4, 4, 0x80, 0x01, 5,
        8, 4, 0, 0,
        16, 4, 0x40, 0,
        // Actions, chained backwards: cleanup, filter -1, catch 2.
        0, 0,  0x7f, 0x7d,  2, 0x7d,
        // Types 2 and 1.
        0xf0, 0xff, 0xff, 0xff,  0, 0, 0, 0,
        // The specification.
        2, 1, 0,
    ];

    fn pad_at(table: &Table<&[u8]>, offset: usize) -> LandingPad {
        match table.call_site(FUNCTION + offset) {
            Ok(CallSite::Lands(pad)) => pad,
            other => panic!("no landing pad: {other:?}"),
        }
    }

    /// Asks `bytes` everything that a personality could.
    fn read_all(bytes: &[u8], offset: usize) -> Result<()> {
        let table = Table::parse(bytes, FUNCTION)?;
        let CallSite::Lands(pad) = table.call_site(FUNCTION + offset)? else { return Ok(()) };
        table.actions(pad).try_for_each(|action| match action? {
            Action::Cleanup => Ok(()),
            Action::Catch(selector) => table.catch_type(selector).map(drop),
            Action::Filter(selector) => table.allowed_types(selector).try_for_each(|t| t.map(drop)),
        })
    }

    fn patched(offset: usize, byte: u8) -> Vec<u8> {
        let mut bytes = SAMPLE.to_vec();
        bytes[offset] = byte;
        bytes
    }

    #[test]
    fn finds_the_call_site_that_covers_an_address() {
        let table = Table::parse(SAMPLE, FUNCTION).unwrap();
        for offset in [3, 12, 15, 20] {
            assert_eq!(table.call_site(FUNCTION + offset), Ok(CallSite::Unlisted));
        }
        assert_eq!(pad_at(&table, 4).address, FUNCTION + 0x80);
        assert_eq!(pad_at(&table, 7).address, FUNCTION + 0x80);
        assert_eq!(table.call_site(FUNCTION + 8), Ok(CallSite::NothingToDo));
        assert_eq!(pad_at(&table, 19).address, FUNCTION + 0x40);
    }

    #[test]
    fn lists_actions_and_their_types() {
        let table = Table::parse(SAMPLE, FUNCTION).unwrap();
        let actions = |offset| table.actions(pad_at(&table, offset)).collect::<Result<Vec<_>>>();
        assert_eq!(actions(4), Ok(vec![Action::Catch(2), Action::Filter(-1), Action::Cleanup]));
        assert_eq!(actions(16), Ok(vec![Action::Cleanup]));
        let second = Pointer::Indirect(table.bytes.address() + 24 - 16);
        assert_eq!(table.catch_type(2), Ok(second));
        assert_eq!(table.catch_type(1), Ok(Pointer::Null));
        assert_eq!(table.allowed_types(-1).collect::<Vec<_>>(), [Ok(second), Ok(Pointer::Null)]);
        assert_eq!(table.allowed_types(-3).count(), 0);
    }

    #[test]
    fn reads_fixed_width_sites_and_a_separate_landing_base() {
        let bytes: &[u8] = &[0x02, 0x00, 0x50, 0xff, 0x02, 7, 1, 0, 2, 0, 0x34, 0x02, 0];
        assert_eq!(pad_at(&Table::parse(bytes, FUNCTION).unwrap(), 2).address, 0x5234);
    }

    #[test]
    fn names_the_damage() {
        assert_eq!(read_all(SAMPLE, 4), Ok(()));
        for length in 0..SAMPLE.len() {
            assert_eq!(read_all(&SAMPLE[..length], 4), Err(Error::OutOfBounds));
        }
        assert_eq!(read_all(&patched(1, 0x3b), 4), Err(Error::Encoding(0x3b)));
        assert_eq!(read_all(&patched(23, 0x7f), 4), Err(Error::TooManyActions));
        assert_eq!(read_all(&patched(22, 60), 4), Err(Error::OutOfBounds));
        assert_eq!(read_all(&[0xff; 16], 4), Err(Error::NumberTooLong));
        assert_eq!(read_all(&[0xff, 0xff, 1, 4, 4, 1, 1, 1, 1, 0], 4), Err(Error::NoTypes));
    }

    proptest! {
        #[test]
        fn damage_never_panics(edits: Vec<(prop::sample::Index, u8)>, offset in 0..24usize) {
            let mut bytes = SAMPLE.to_vec();
            for (index, byte) in edits {
                *index.get_mut(&mut bytes) = byte;
                let first = read_all(&bytes, offset);
                // Whatever was readable stays so when more bytes follow.
                let longer = [&bytes[..], &[byte; 4]].concat();
                prop_assert!(first.is_err() || read_all(&longer, offset).is_ok());
            }
        }
    }
}
