//! A type with its names and wrappers taken off.

/// What the calling convention sees of a type, and what a pointer leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// `void`, `()` or `!`; behind a pointer, any type that is not compared.
    Void,
    Integer {
        bytes: u64,
    },
    Float {
        bytes: u64,
    },
    Pointer(Box<Shape>),
    Function {
        arguments: Vec<Shape>,
        result: Box<Shape>,
    },
    Struct {
        bytes: u64,
        fields: Vec<Field>,
    },
}

/// A scalar within a struct, however deeply it was nested.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub offset: u64,
    pub shape: Shape,
}

impl Shape {
    /// Whether code compiled for one type works with the other.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pointer(ours), Self::Pointer(theirs)) => match (&**ours, &**theirs) {
                (Self::Void, _) | (_, Self::Void) => true,
                // A weak variable is declared as an `id`, and the runtime keeps a plain word in it.
                (Self::Pointer(_), Self::Integer { bytes: 8 }) => true,
                (ours, theirs) => ours.agrees_with(theirs),
            },
            (
                Self::Function { arguments, result },
                Self::Function { arguments: other_arguments, result: other_result },
            ) => {
                arguments.len() == other_arguments.len()
                    && arguments.iter().zip(other_arguments).all(|(a, b)| a.agrees_with(b))
                    && result.agrees_with(other_result)
            }
            (Self::Struct { bytes, .. }, Self::Struct { bytes: other_bytes, .. }) => {
                bytes == other_bytes && self.is_start_of(other) && other.is_start_of(self)
            }
            _ => self == other,
        }
    }

    /// Whether `whole` has each of this type's fields, at the same offset.
    pub fn is_start_of(&self, whole: &Self) -> bool {
        let theirs = whole.fields_at(0);
        self.fields_at(0).iter().all(|field| {
            theirs.iter().any(|their| their.offset == field.offset && their.shape.agrees_with(&field.shape))
        })
    }

    /// An array of this type.
    pub(crate) fn repeated(&self, count: u64) -> Self {
        let stride = match self {
            _ if count == 0 => return Self::Void,
            Self::Void | Self::Function { .. } => return Self::Void,
            Self::Pointer(_) => size_of::<usize>() as u64,
            Self::Integer { bytes } | Self::Float { bytes } | Self::Struct { bytes, .. } => *bytes,
        };
        let fields = (0..count).flat_map(|index| self.fields_at(index * stride)).collect();
        Self::Struct { bytes: count * stride, fields }
    }

    /// The scalars of a value that lies at `offset`.
    pub(crate) fn fields_at(&self, offset: u64) -> Vec<Field> {
        match self {
            Self::Void => Vec::new(),
            Self::Struct { fields, .. } => {
                let moved = |field: &Field| Field { offset: offset + field.offset, shape: field.shape.clone() };
                fields.iter().map(moved).collect()
            }
            scalar => vec![Field { offset, shape: scalar.clone() }],
        }
    }
}
