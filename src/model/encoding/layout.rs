//! Sizes, alignments and member offsets, by the C layout rules of x86_64 and aarch64.

use super::syntax::{self, BitField, Context, Cursor, Head, Label};
use super::{Error, Problem};

/// What `sizeof` and `_Alignof` say of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
}

/// Bits for the kinds of value in a type, which decide how it is returned.
pub(super) mod leaf {
    pub const OTHER: u8 = 1;
    pub const FLOAT: u8 = 2;
    pub const DOUBLE: u8 = 4;
    pub const LONG_DOUBLE: u8 = 8;
    pub const VECTOR_8: u8 = 16;
    pub const VECTOR_16: u8 = 32;
    /// A `long double` in a union that x86_64 can put in no kind of register.
    pub const OVERLAID_LONG_DOUBLE: u8 = 64;
}

/// How much of a type its encoding leaves out. What is left out takes no room in a [`Shape`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Omitted {
    Nothing,
    /// The fields of a record, or the type that `?` stands for.
    Definition,
    /// A type for which the compiler has no encoding.
    Type,
}

/// All that measuring finds out about a type.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub size: usize,
    pub align: usize,
    pub leaves: u8,
    /// Which of the first 16 bytes belong to integers or pointers.
    integer_bytes: u16,
    omitted: Omitted,
}

impl Shape {
    const EMPTY: Self = Self::float(0, 0);
    const POINTER: Self = Self::integer(size_of::<usize>());

    const fn float(size: usize, leaves: u8) -> Self {
        Self { size, align: if size == 0 { 1 } else { size }, leaves, integer_bytes: 0, omitted: Omitted::Nothing }
    }

    const fn integer(size: usize) -> Self {
        Self { integer_bytes: u16::MAX >> (16 - size), ..Self::float(size, leaf::OTHER) }
    }

    fn omitting(omitted: Omitted) -> Self {
        Self { omitted, ..Self::EMPTY }
    }

    fn scalar(code: u8) -> Self {
        match code {
            b'c' | b'C' | b'B' => Self::integer(1),
            b's' | b'S' => Self::integer(2),
            b'i' | b'I' => Self::integer(4),
            b'l' | b'L' | b'q' | b'Q' => Self::integer(8),
            b't' | b'T' => Self::integer(16),
            b'f' => Self::float(4, leaf::FLOAT),
            b'd' => Self::float(8, leaf::DOUBLE),
            b'D' => Self::float(16, leaf::LONG_DOUBLE),
            b'v' => Self::EMPTY,
            b'?' => Self::omitting(Omitted::Definition),
            b' ' => Self::omitting(Omitted::Type),
            _ => Self::POINTER,
        }
    }

    fn vector(Layout { size, align }: Layout) -> Self {
        let leaves = match size {
            8 => leaf::VECTOR_8,
            16 => leaf::VECTOR_16,
            _ => leaf::OTHER,
        };
        Self { align, ..Self::float(size, leaves) }
    }

    /// The type that stores a bit-field.
    fn storage(field: BitField) -> Self {
        match (field.placement, field.width) {
            (Some((_, code)), _) => Self::scalar(code),
            (None, ..=32) => Self::integer(4),
            (None, ..=64) => Self::integer(8),
            (None, _) => Self::integer(16),
        }
    }

    fn repeated(self, count: usize) -> Result<Self, Problem> {
        let size = self.size.checked_mul(count).ok_or(Problem::TooLarge)?;
        let integer_bytes = (0..count.min(16))
            .map(|index| self.integer_bytes_at(index * self.size))
            .fold(0, |all, element| all | element);
        Ok(Self { size, integer_bytes, leaves: if count == 0 { 0 } else { self.leaves }, ..self })
    }

    /// clang pads a small atomic type to a power of two, and aligns it to that.
    fn atomic(self) -> Self {
        if self.size > 16 || self.omitted != Omitted::Nothing {
            return self;
        }
        let size = self.size.next_power_of_two();
        Self { size, align: size, ..self }
    }

    fn integer_bytes_at(self, offset: usize) -> u16 {
        match offset {
            ..16 => self.integer_bytes << offset,
            _ => 0,
        }
    }

    fn has_long_double(self) -> bool {
        self.leaves & leaf::LONG_DOUBLE != 0
    }

    /// A bit for each of the first two words that holds an integer.
    fn integer_halves(self) -> u8 {
        let [low, high] = self.integer_bytes.to_le_bytes();
        u8::from(low != 0) | u8::from(high != 0) << 1
    }

    /// Whether, as members of a union, one puts an x87 value in a word where the other has an SSE
    /// value. A word that already holds an integer takes anything.
    fn clashes_with(self, other: Self) -> bool {
        let shared_halves = match self.size.min(other.size) {
            0 => 0,
            1..=8 => 0b01,
            _ => 0b11,
        };
        self.has_long_double() != other.has_long_double()
            && shared_halves & !(self.integer_halves() | other.integer_halves()) != 0
    }

    fn layout(self, tolerated: Omitted) -> Result<Layout, Problem> {
        if self.omitted > tolerated {
            return Err(Problem::UnknownSize);
        }
        Ok(Layout { size: self.size, align: self.align })
    }
}

/// Measures the type here and steps over it.
pub(super) fn shape<C: Cursor>(text: &mut C, context: Context) -> Result<Shape, Problem> {
    Ok(field_shape(text, context)?.0)
}

/// As [`shape`]. For a bit-field, that is the shape of its storage type.
fn field_shape<C: Cursor>(text: &mut C, context: Context) -> Result<(Shape, Option<BitField>), Problem> {
    let atomic = syntax::skip_qualifiers(text);
    let head = syntax::head(text, context)?;
    let shape = match head {
        Head::Scalar(code) => Shape::scalar(code),
        Head::Missing => Shape::omitting(Omitted::Type),
        Head::Complex(code) => Shape::scalar(code).repeated(2)?,
        Head::BitField(field) => return Ok((Shape::storage(field), Some(field))),
        Head::Object { .. } | Head::Block | Head::Pointer => {
            syntax::walk_rest(text, head, context, &mut syntax::ignore)?;
            Shape::POINTER
        }
        Head::Vector(layout) => {
            syntax::walk_rest(text, head, context, &mut syntax::ignore)?;
            Shape::vector(layout)
        }
        Head::Array(count) => {
            let element = shape(text, context.element())?;
            syntax::expect(text, b']')?;
            element.repeated(count)?
        }
        Head::Record(record) if record.opaque => Shape::omitting(Omitted::Definition),
        Head::Record(record) => record_shape(text, record.closer, context)?,
    };
    Ok((if atomic { shape.atomic() } else { shape }, None))
}

fn record_shape(text: &mut impl Cursor, closer: u8, context: Context) -> Result<Shape, Problem> {
    let mut record = RecordLayout::new(closer);
    let mut whole = Shape::EMPTY;
    while let Some(label) = syntax::next_field(text, closer)? {
        let (field, bits) = field_shape(text, context.field(label))?;
        let offset = record.place(field, bits, label)?;
        whole.omitted = whole.omitted.max(field.omitted);
        let occupied = match bits {
            Some(bits) if bits.width == 0 => continue,
            Some(bits) => Shape::integer(bits.width.div_ceil(8).min(16)),
            None => field,
        };
        if whole.clashes_with(occupied) {
            whole.leaves |= leaf::OVERLAID_LONG_DOUBLE;
        }
        whole.leaves |= occupied.leaves;
        whole.integer_bytes |= occupied.integer_bytes_at(offset);
        whole.size = record.bits.div_ceil(8);
    }
    let half_claimed = whole.integer_halves() != 0 && whole.integer_halves() != 0b11;
    if whole.has_long_double() && half_claimed {
        whole.leaves |= leaf::OVERLAID_LONG_DOUBLE;
    }
    Layout { size: whole.size, align: whole.align } = record.finish()?;
    Ok(whole)
}

/// A struct or union, laid out up to some member.
#[derive(Clone, Copy)]
pub struct RecordLayout {
    pub is_union: bool,
    /// Where the members so far end, in bits.
    pub bits: usize,
    pub align: usize,
}

/// One member of a record. The offset of a bit-field is that of the byte with its first bit.
pub struct Member<C> {
    pub encoding: C,
    pub offset: usize,
    pub align: usize,
}

/// On x86_64 an unnamed bit-field does not raise its record's alignment.
const UNNAMED_BIT_FIELDS_ALIGN: bool = cfg!(target_arch = "aarch64");

impl RecordLayout {
    fn new(closer: u8) -> Self {
        Self { is_union: closer == b')', bits: 0, align: 1 }
    }

    /// Starts on the record here, and moves to its first member, or to its closing bracket.
    pub fn open<C: Cursor>(text: &mut C) -> Result<Self, Problem> {
        let Head::Record(record) = syntax::head(text, Context::TOP)? else {
            return Err(Problem::NotARecord);
        };
        if record.opaque {
            *text = record.name.1;
        }
        Ok(Self::new(record.closer))
    }

    /// Lays out the member here and steps over it. At the closing bracket it stays put.
    pub fn next_member<C: Cursor>(&mut self, text: &mut C) -> Result<Option<Member<C>>, Problem> {
        if text.peek() == if self.is_union { b')' } else { b'}' } {
            return Ok(None);
        }
        let label = syntax::begin_type(text)?;
        let encoding = *text;
        let (field, bits) = field_shape(text, Context::TOP.field(label))?;
        Ok(Some(Member {
            encoding,
            align: field.layout(Omitted::Definition)?.align,
            offset: self.place(field, bits, label)?,
        }))
    }

    /// The layout of the record if it ends here.
    pub fn finish(self) -> Result<Layout, Problem> {
        let size = self.bits.div_ceil(8).checked_next_multiple_of(self.align);
        Ok(Layout { size: size.ok_or(Problem::TooLarge)?, align: self.align })
    }

    /// Adds a member, and returns its offset in bytes.
    fn place(&mut self, field: Shape, bits: Option<BitField>, label: Label) -> Result<usize, Problem> {
        let (start, end) = self.bit_range(field, bits).ok_or(Problem::TooLarge)?;
        self.bits = self.bits.max(end);
        let unnamed = bits.is_some_and(|bits| bits.width == 0 || label == Label::Empty);
        if !unnamed || UNNAMED_BIT_FIELDS_ALIGN {
            self.align = self.align.max(field.align);
        }
        Ok(start / 8)
    }

    fn bit_range(&self, field: Shape, bits: Option<BitField>) -> Option<(usize, usize)> {
        let free = if self.is_union { 0 } else { self.bits };
        let aligned = free.checked_next_multiple_of(field.align.checked_mul(8)?)?;
        let Some(BitField { placement, width }) = bits else {
            return Some((aligned, aligned.checked_add(field.size.checked_mul(8)?)?));
        };
        let start = match placement {
            Some((position, _)) => position,
            None if width != 0 && width <= aligned - free => free,
            None => aligned,
        };
        Some((start, start.checked_add(width)?))
    }
}

/// The layout of the first type in `ty`, if the encoding tells it.
pub fn layout_of(ty: &[u8]) -> Result<Layout, Error<'_>> {
    top_shape(ty).and_then(|shape| shape.layout(Omitted::Nothing)).map_err(|problem| Error { encoding: ty, problem })
}

/// As [`layout_of`], but an opaque record or `?` takes no room. Foundation measures what any
/// pointer points to, and expects an answer.
pub fn measure(text: impl Cursor) -> Result<Layout, Problem> {
    top_shape(text)?.layout(Omitted::Definition)
}

fn top_shape(mut text: impl Cursor) -> Result<Shape, Problem> {
    let label = syntax::begin_type(&mut text)?;
    let (shape, bits) = field_shape(&mut text, Context::top(label))?;
    // A bit-field on its own is an ivar, whose offset is that of the byte with its first bit. Its
    // storage type, counted from there, could reach into the next ivar.
    Ok(match bits {
        Some(BitField { placement: Some((position, _)), width }) => {
            Shape { size: width.checked_add(position % 8).ok_or(Problem::TooLarge)?.div_ceil(8), ..shape }
        }
        _ => shape,
    })
}
