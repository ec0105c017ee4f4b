//! The grammar: reads the head of one type, and steps over whole types.

use super::{Layout, MAX_DEPTH, Problem};

/// A position in an encoding. It lets a C string be read without measuring it first.
pub trait Cursor: Copy {
    /// The byte here, or zero at the end.
    fn peek(&self) -> u8;

    /// Moves past the byte here, unless that is the end.
    fn advance(&mut self);
}

impl Cursor for &[u8] {
    fn peek(&self) -> u8 {
        self.first().copied().unwrap_or(0)
    }

    fn advance(&mut self) {
        if let [1..=u8::MAX, rest @ ..] = self {
            *self = rest;
        }
    }
}

/// The text from `start` up to `end`, a later position in the same slice.
pub(super) fn between<'a>(start: &'a [u8], end: &[u8]) -> &'a [u8] {
    &start[..start.len() - end.len()]
}

/// The start of a type. Whatever the type encloses comes next in the text.
#[derive(Clone, Copy)]
pub(super) enum Head<C> {
    /// A type written as one character.
    Scalar(u8),
    /// No text at all: a vector or a C++ member pointer from clang.
    Missing,
    /// `@`. Its quoted class name, if any, starts at `annotation` and has been read.
    Object {
        annotation: C,
    },
    /// `@?`. Its `<signature>`, if any, comes next.
    Block,
    /// `^`, before the type pointed to.
    Pointer,
    /// `j`, with the character of the parts' type.
    Complex(u8),
    BitField(BitField),
    /// `[count`, before the element type and `]`.
    Array(usize),
    /// `![size,alignment`, before the element type and `]`.
    Vector(Layout),
    Record(Record<C>),
}

#[derive(Clone, Copy)]
pub(super) struct BitField {
    /// The bit position and the storage type's character, which Apple's form lacks.
    pub placement: Option<(usize, u8)>,
    pub width: usize,
}

/// `{name=` or `(name=`, before the fields; or all of an opaque `{name}`.
#[derive(Clone, Copy)]
pub(super) struct Record<C> {
    pub closer: u8,
    pub name: (C, C),
    pub opaque: bool,
}

/// What precedes a field's type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Absent,
    Empty,
    Name,
}

/// Where a type stands.
#[derive(Clone, Copy)]
pub(super) struct Context {
    depth: usize,
    /// Whether a field's name can follow the type, which makes `@"text"` ambiguous.
    among_names: bool,
}

impl Context {
    pub const TOP: Self = Self { depth: 0, among_names: false };

    /// The context of a type read on its own, which may be a field taken from a record.
    pub fn top(label: Label) -> Self {
        Self { among_names: label != Label::Absent, ..Self::TOP }
    }

    pub fn pointee(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    pub fn element(self) -> Self {
        self.field(Label::Absent)
    }

    pub fn field(self, label: Label) -> Self {
        Self { depth: self.depth + 1, among_names: label != Label::Absent }
    }
}

fn is_integer(code: u8) -> bool {
    matches!(code | 0x20, b'c' | b's' | b'i' | b'l' | b'q' | b't') || code == b'B'
}

fn is_arithmetic(code: u8) -> bool {
    is_integer(code) || matches!(code, b'f' | b'd' | b'D' | b' ')
}

/// Whether `byte` can follow a type but cannot start one.
fn ends_type(byte: u8) -> bool {
    matches!(byte, 0 | b'0'..=b'9' | b'"' | b']' | b'}' | b')' | b'>' | b',')
}

fn eat(text: &mut impl Cursor, byte: u8) -> bool {
    let found = text.peek() == byte;
    if found {
        text.advance();
    }
    found
}

fn take(text: &mut impl Cursor) -> u8 {
    let byte = text.peek();
    text.advance();
    byte
}

pub(super) fn expect(text: &mut impl Cursor, byte: u8) -> Result<(), Problem> {
    match take(text) {
        found if found == byte => Ok(()),
        found => Err(Problem::found(found)),
    }
}

fn number(text: &mut impl Cursor) -> Result<usize, Problem> {
    if !text.peek().is_ascii_digit() {
        return Err(Problem::found(text.peek()));
    }
    let mut value = 0usize;
    while text.peek().is_ascii_digit() {
        let digit = usize::from(take(text) - b'0');
        value = (value.checked_mul(10)).and_then(|tens| tens.checked_add(digit)).ok_or(Problem::TooLarge)?;
    }
    Ok(value)
}

/// Reads a quoted name, if one is here.
fn label(text: &mut impl Cursor) -> Result<Label, Problem> {
    if !eat(text, b'"') {
        return Ok(Label::Absent);
    }
    let mut label = Label::Empty;
    loop {
        match take(text) {
            0 => return Err(Problem::Truncated),
            b'"' => return Ok(label),
            _ => label = Label::Name,
        }
    }
}

/// Steps over qualifiers, and tells whether `_Atomic` was among them.
pub fn skip_qualifiers(text: &mut impl Cursor) -> bool {
    let mut atomic = false;
    loop {
        match text.peek() {
            b'A' => atomic = true,
            b'r' | b'n' | b'N' | b'o' | b'O' | b'R' | b'V' | b'|' => {}
            _ => return atomic,
        }
        text.advance();
    }
}

/// Steps over the frame offset after a type. Old compilers put `+` before one in a register.
pub fn skip_offset(text: &mut impl Cursor) {
    eat(text, b'+');
    eat(text, b'-');
    while text.peek().is_ascii_digit() {
        text.advance();
    }
}

/// Reads the head of the type here, after any qualifiers.
#[inline]
pub(super) fn head<C: Cursor>(text: &mut C, context: Context) -> Result<Head<C>, Problem> {
    if context.depth > MAX_DEPTH {
        return Err(Problem::TooDeep);
    }
    skip_qualifiers(text);
    if ends_type(text.peek()) {
        return Ok(Head::Missing);
    }
    Ok(match take(text) {
        b'@' if eat(text, b'?') => Head::Block,
        b'@' => object(text, context)?,
        b'^' => Head::Pointer,
        b'{' => Head::Record(record(text, b'}')?),
        b'(' => Head::Record(record(text, b')')?),
        b'[' => Head::Array(number(text)?),
        b'!' => Head::Vector(vector(text)?),
        b'b' => Head::BitField(bit_field(text)?),
        b'j' => {
            skip_qualifiers(text);
            match take(text) {
                code if is_arithmetic(code) => Head::Complex(code),
                code => return Err(Problem::found(code)),
            }
        }
        code @ (b'v' | b'*' | b'#' | b':' | b'?' | b'%') => Head::Scalar(code),
        code if is_arithmetic(code) => Head::Scalar(code),
        code => return Err(Problem::Unexpected(code)),
    })
}

fn object<C: Cursor>(text: &mut C, context: Context) -> Result<Head<C>, Problem> {
    let annotation = *text;
    label(text)?;
    // In `"a"@"b"i` the quoted text names the next field, since a type follows it.
    if context.among_names && !matches!(text.peek(), b'"' | b'}' | b')') {
        *text = annotation;
    }
    Ok(Head::Object { annotation })
}

/// A C++ name can hold any punctuation, within brackets or as a character: `{Map<int (*)(), '='>=`.
fn record<C: Cursor>(text: &mut C, closer: u8) -> Result<Record<C>, Problem> {
    let start = *text;
    let mut brackets = 0usize;
    loop {
        let end = *text;
        match take(text) {
            0 => return Err(Problem::Truncated),
            byte if brackets == 0 && (byte == b'=' || byte == closer) => {
                return Ok(Record { closer, name: (start, end), opaque: byte == closer });
            }
            b'<' | b'(' => brackets += 1,
            b'>' | b')' => brackets = brackets.saturating_sub(1),
            b'\'' => {
                let mut ahead = *text;
                ahead.advance();
                if eat(&mut ahead, b'\'') {
                    *text = ahead;
                }
            }
            _ => {}
        }
    }
}

fn vector(text: &mut impl Cursor) -> Result<Layout, Problem> {
    expect(text, b'[')?;
    let size = number(text)?;
    expect(text, b',')?;
    let align = number(text)?;
    if !align.is_power_of_two() {
        return Err(Problem::BadAlignment);
    }
    Ok(Layout { size, align })
}

/// The GNU form is `b<position><type><width>` and Apple's is `b<width>`. No digit follows the type
/// of a field, so `b3c5` can only be the first.
fn bit_field(text: &mut impl Cursor) -> Result<BitField, Problem> {
    let first = number(text)?;
    let mut ahead = *text;
    skip_qualifiers(&mut ahead);
    let storage = take(&mut ahead);
    if !(is_integer(storage) && ahead.peek().is_ascii_digit()) {
        return Ok(BitField { placement: None, width: first });
    }
    *text = ahead;
    Ok(BitField { placement: Some((first, storage)), width: number(text)? })
}

/// Reads the name before a type. Without one the type must be there, so that a reader moves on.
pub(super) fn begin_type(text: &mut impl Cursor) -> Result<Label, Problem> {
    match label(text)? {
        Label::Absent if ends_type(text.peek()) => Err(Problem::found(text.peek())),
        label => Ok(label),
    }
}

/// Moves to the type of a record's next field, or past `closer` if there is none.
pub(super) fn next_field(text: &mut impl Cursor, closer: u8) -> Result<Option<Label>, Problem> {
    if eat(text, closer) {
        return Ok(None);
    }
    begin_type(text).map(Some)
}

/// Steps over one type. `annotated` is told the bounds of each class name and block signature.
pub(super) fn walk<C: Cursor>(text: &mut C, context: Context, annotated: &mut impl FnMut(C, C)) -> Result<(), Problem> {
    let head = head(text, context)?;
    walk_rest(text, head, context, annotated)
}

/// The part of [`walk`] that follows the head.
#[inline]
pub(super) fn walk_rest<C: Cursor>(
    text: &mut C,
    head: Head<C>,
    context: Context,
    annotated: &mut impl FnMut(C, C),
) -> Result<(), Problem> {
    match head {
        Head::Object { annotation } => annotated(annotation, *text),
        Head::Block => {
            let annotation = *text;
            if eat(text, b'<') {
                while let Some(label) = next_field(text, b'>')? {
                    skip(text, context.field(label))?;
                }
            }
            annotated(annotation, *text);
        }
        Head::Pointer => walk(text, context.pointee(), annotated)?,
        Head::Array(_) | Head::Vector(_) => {
            walk(text, context.element(), annotated)?;
            expect(text, b']')?;
        }
        Head::Record(record) if !record.opaque => {
            while let Some(label) = next_field(text, record.closer)? {
                walk(text, context.field(label), annotated)?;
            }
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn ignore<C>(_: C, _: C) {}

pub(super) fn skip<C: Cursor>(text: &mut C, context: Context) -> Result<(), Problem> {
    walk(text, context, &mut ignore)
}

/// Steps over one type, with its field name and qualifiers if it has them.
pub fn skip_type(text: &mut impl Cursor) -> Result<(), Problem> {
    let label = begin_type(text)?;
    skip(text, Context::top(label))
}
