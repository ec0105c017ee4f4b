//! The classes of `@"..."`, in each layout that a compiler gives it.
//!
//! | Class | Literals |
//! |---|---|
//! | `NSConstantString` | gnustep-2; the legacy ABIs; Apple's with `-fno-constant-cfstrings` |
//! | `__NSCFConstantString` | Apple's by default |
//! | `NSTaggedPointerString` | gnustep-2, for up to eight ASCII characters |
//!
//! The last two are subclasses of the first, so that a category reaches every literal.

use std::ffi::c_char;
use std::ptr::null_mut;
use std::slice;

use crate::metadata::{Ivar, IvarList};
use crate::object::{immortal_count, itself, nothing};
use crate::runtime::{self, Class, Id, Sel, refuse};
use crate::{string, utf8_copies};

/// What a literal holds.
enum Text {
    /// Bytes that a zero follows.
    Utf8(*const u8, usize),
    Utf16(*const u16, usize),
    /// Seven-bit characters from the top bit down, and their number in bits 3 to 6.
    Packed(usize),
}

impl Text {
    /// The literal as bytes that a zero follows, and that last for ever.
    ///
    /// # Safety
    /// [`Layout::text`] made this from `literal`.
    unsafe fn utf8(self, literal: Id, message: Sel) -> (*const u8, usize) {
        let key = literal.address();
        let copy = match self {
            Self::Utf8(bytes, length) => return (bytes, length),
            Self::Utf16(units, length) => {
                // SAFETY: the compiler put that many units there.
                let units = unsafe { slice::from_raw_parts(units, length) };
                let characters = char::decode_utf16(units.iter().copied())
                    .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
                utf8_copies::get_or_make(key, characters)
            }
            Self::Packed(bits) => {
                let character = |index| char::from((bits << (7 * index) >> 57) as u8);
                utf8_copies::get_or_make(key, (0..(bits >> 3 & 0xf).min(8)).map(character))
            }
        };
        let copy = copy.unwrap_or_else(|| refuse(literal, message, c"no memory for the message"));
        (copy.as_ptr(), copy.len())
    }
}

/// A layout of literals.
trait Layout {
    /// # Safety
    /// `literal` is an instance of the class that has this layout.
    unsafe fn text(literal: Id) -> Text;
}

unsafe extern "C-unwind" fn utf8_string<L: Layout>(this: Id, message: Sel) -> *const u8 {
    // SAFETY: the method is listed only by the class that has this layout.
    unsafe { L::text(this).utf8(this, message) }.0
}

unsafe extern "C-unwind" fn utf8_length<L: Layout>(this: Id, message: Sel) -> usize {
    // SAFETY: the method is listed only by the class that has this layout.
    unsafe { L::text(this).utf8(this, message) }.1
}

class! {
    pub class CLASS = "NSConstantString",
    class_methods: null_mut(),
    {
        superclass: &raw mut string::CLASS,
        instance_size: size_of::<Class>() as isize - size_of::<Plain>() as isize,
        ivars: (&raw mut IVARS).cast(),
        methods: methods![
            Utf8String => utf8_string::<Plain>,
            Utf8Length => utf8_length::<Plain>,
            Retain => itself,
            Release => nothing,
            Autorelease => itself,
            RetainCount => immortal_count,
        ],
    }
}

static mut BYTES_OFFSET: i32 = 0;
static mut LENGTH_OFFSET: i32 = size_of::<*const c_char>() as i32;
static mut IVARS: IvarList<2> = IvarList::new([
    Ivar::new::<*const c_char>(c"_bytes", c"r*", &raw mut BYTES_OFFSET),
    Ivar::new::<u32>(c"_length", c"I", &raw mut LENGTH_OFFSET),
]);

/// The layout that the class declares.
#[repr(C)]
struct Plain {
    isa: Class,
    bytes: *const u8,
    length: u32,
}

/// The layout that gnustep-2 gives to instances of the same class.
#[repr(C)]
struct Gnustep2 {
    isa: Class,
    encoding: u32,
    length: u32,
    byte_count: u32,
    hash: u32,
    data: *const u8,
}

const GNUSTEP_ASCII: u32 = 0;
const GNUSTEP_UTF16: u32 = 2;

impl Layout for Plain {
    /// The compilers name one class for both layouts, so the contents must tell them apart. To be
    /// taken for the other kind, a plain literal of n bytes would have to lie at the very address
    /// n × 2³², or n × 2³¹ + 2.
    unsafe fn text(literal: Id) -> Text {
        let (plain, new) = (literal.as_ptr().cast::<Plain>(), literal.as_ptr().cast::<Gnustep2>());
        // SAFETY: these fields lie within either layout; `data` is read only from the longer one.
        unsafe {
            let (length, byte_count) = ((*new).length as usize, (*new).byte_count as usize);
            match (*new).encoding {
                _ if byte_count == 0 => Text::Utf8(c"".as_ptr().cast(), 0),
                GNUSTEP_ASCII if byte_count == length => Text::Utf8((*new).data, length),
                GNUSTEP_UTF16 if byte_count == 2 * length => Text::Utf16((*new).data.cast(), length),
                _ => Text::Utf8((*plain).bytes, (*plain).length as usize),
            }
        }
    }
}

class! {
    #[unsafe(export_name = "__CFConstantStringClassReference")]
    class CF_CLASS = "__NSCFConstantString",
    class_methods: null_mut(),
    {
        superclass: &raw mut CLASS,
        methods: methods![
            Utf8String => utf8_string::<CoreFoundation>,
            Utf8Length => utf8_length::<CoreFoundation>,
        ],
    }
}

#[repr(C)]
struct CoreFoundation {
    isa: Class,
    flags: u32,
    data: *const u8,
    length: usize,
}

impl Layout for CoreFoundation {
    unsafe fn text(literal: Id) -> Text {
        const UTF16: u32 = 0x10;
        let literal = literal.as_ptr().cast::<Self>();
        // SAFETY: a literal has all these fields. An instance from +alloc lacks only `length`.
        unsafe {
            match (*literal).data {
                data if data.is_null() => Text::Utf8(c"".as_ptr().cast(), 0),
                data if (*literal).flags & UTF16 != 0 => Text::Utf16(data.cast(), (*literal).length),
                data => Text::Utf8(data, (*literal).length),
            }
        }
    }
}

class! {
    class TAGGED_CLASS = "NSTaggedPointerString",
    class_methods: null_mut(),
    {
        superclass: &raw mut CLASS,
        methods: methods![
            Utf8String => utf8_string::<Tagged>,
            Utf8Length => utf8_length::<Tagged>,
        ],
    }
}

struct Tagged;

const TAG: usize = 4;

impl Layout for Tagged {
    unsafe fn text(literal: Id) -> Text {
        // An instance from +alloc has no tag, and is empty.
        let bits = literal.address();
        Text::Packed(if bits & 7 == TAG { bits } else { 0 })
    }
}

/// # Safety
/// The runtime has loaded the library.
pub unsafe fn register_tag() {
    // SAFETY: the class is loaded, and its methods read no memory of their receiver.
    unsafe { runtime::objc_registerSmallObjectClass_np(Class::defined_at(&raw mut TAGGED_CLASS), TAG) };
}
