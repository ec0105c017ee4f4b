//! Sizes, alignments and member offsets, by the C layout rules of x86_64 and aarch64.

use super::syntax::{self, BitField, Context, Cursor, Head, Label};
use super::{Error, Problem};
use crate::arch::machine::UNNAMED_BIT_FIELDS_ALIGN;

/// What `sizeof` and `_Alignof` say of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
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
    omitted: Omitted,
}

impl Shape {
    const EMPTY: Self = Self::of_size(0);
    const POINTER: Self = Self::of_size(size_of::<usize>());

    const fn of_size(size: usize) -> Self {
        Self { size, align: if size == 0 { 1 } else { size }, omitted: Omitted::Nothing }
    }

    fn omitting(omitted: Omitted) -> Self {
        Self { omitted, ..Self::EMPTY }
    }

    fn scalar(code: u8) -> Self {
        match code {
            b'c' | b'C' | b'B' => Self::of_size(1),
            b's' | b'S' => Self::of_size(2),
            b'i' | b'I' => Self::of_size(4),
            b'l' | b'L' | b'q' | b'Q' => Self::of_size(8),
            b't' | b'T' => Self::of_size(16),
            b'f' => Self::of_size(4),
            b'd' => Self::of_size(8),
            b'D' => Self::of_size(16),
            b'v' => Self::EMPTY,
            b'?' => Self::omitting(Omitted::Definition),
            b' ' => Self::omitting(Omitted::Type),
            _ => Self::POINTER,
        }
    }

    fn vector(Layout { size, align }: Layout) -> Self {
        Self { align, ..Self::of_size(size) }
    }

    /// The type that stores a bit-field.
    fn storage(field: BitField) -> Self {
        match (field.placement, field.width) {
            (Some((_, code)), _) => Self::scalar(code),
            (None, ..=32) => Self::of_size(4),
            (None, ..=64) => Self::of_size(8),
            (None, _) => Self::of_size(16),
        }
    }

    fn repeated(self, count: usize) -> Result<Self, Problem> {
        let size = self.size.checked_mul(count).ok_or(Problem::TooLarge)?;
        Ok(Self { size, ..self })
    }

    /// clang pads a small atomic type to a power of two, and aligns it to that.
    fn atomic(self) -> Self {
        if self.size > 16 || self.omitted != Omitted::Nothing {
            return self;
        }
        let size = self.size.next_power_of_two();
        Self { size, align: size, ..self }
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
        record.place(field, bits, label)?;
        whole.omitted = whole.omitted.max(field.omitted);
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
