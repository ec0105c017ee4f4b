//! `NSString`, and the subclass for strings made at run time.
//!
//! Everything is built on `-UTF8String`, which is all that a subclass must override. One whose text
//! can hold a zero byte also overrides `-_UTF8Length`.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::slice;

use crate::metadata::{Ivar, IvarList};
use crate::object::{self, itself};
use crate::protocols::{Adoption, Protocol};
use crate::runtime::{self, Bool, Class, Id, Sel, Zone, refuse};
use crate::selectors::Message;

class! {
    pub class CLASS = "NSString",
    class_methods: methods![StringWithUtf8String => string_with_utf8],
    {
        superclass: &raw mut object::CLASS,
        protocols: (&raw mut PROTOCOLS).cast(),
        methods: methods![
            Utf8String => empty_text,
            Utf8Length => measured_length,
            Length => length,
            Hash => hash,
            IsEqual => is_equal,
            IsEqualToString => is_equal,
            Description => itself,
            CopyWithZone => copy,
        ],
    }
}

static mut PROTOCOLS: Adoption = Adoption::of(Protocol::Copying);

/// The text of a string, which lasts while the string does.
fn text_of(string: &Id) -> &[u8] {
    // SAFETY: the two methods return the address and the length of the string's bytes.
    unsafe {
        let length = string.send(Message::Utf8Length);
        match string.send::<*const u8>(Message::Utf8String) {
            bytes if bytes.is_null() => &[],
            bytes => slice::from_raw_parts(bytes, length),
        }
    }
}

extern "C-unwind" fn empty_text(_: Id, _: Sel) -> *const c_char {
    c"".as_ptr()
}

extern "C-unwind" fn measured_length(this: Id, _: Sel) -> usize {
    // SAFETY: -UTF8String returns null or a C string.
    unsafe {
        match this.send::<*const c_char>(Message::Utf8String) {
            text if text.is_null() => 0,
            text => libc::strlen(text),
        }
    }
}

/// Counts UTF-16 units, as Foundation does.
extern "C-unwind" fn length(this: Id, _: Sel) -> usize {
    let units = |byte: &u8| match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    };
    text_of(&this).iter().map(units).sum()
}

/// FNV-1a.
extern "C-unwind" fn hash(this: Id, _: Sel) -> u64 {
    text_of(&this)
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

extern "C-unwind" fn is_equal(this: Id, _: Sel, other: Id) -> Bool {
    // SAFETY: one of the class's methods is running, so it is loaded.
    let is_string = runtime::object_getClass(other).inherits_from(unsafe { Class::defined_at(&raw mut CLASS) });
    (this == other || (is_string && text_of(&this) == text_of(&other))).into()
}

extern "C-unwind" fn copy(this: Id, _: Sel, _: Zone) -> Id {
    // SAFETY: -retain returns the object.
    unsafe { this.send(Message::Retain) }
}

unsafe extern "C-unwind" fn string_with_utf8(class: Id, message: Sel, text: *const c_char) -> Id {
    if text.is_null() {
        refuse(class, message, c"null C string");
    }
    // SAFETY: the sender passes a C string.
    joined(&[unsafe { CStr::from_ptr(text) }.to_bytes()])
}

class! {
    class INLINE_CLASS = "NSInlineString",
    class_methods: null_mut(),
    {
        superclass: &raw mut CLASS,
        instance_size: -(size_of::<u8>() as isize),
        ivars: (&raw mut INLINE_IVARS).cast(),
        methods: methods![Utf8String => inline_text],
    }
}

/// The text starts in the one ivar, and goes on in the instance's extra bytes.
#[repr(C)]
struct InlineString {
    isa: Class,
    text: [u8; 1],
}

static mut TEXT_OFFSET: i32 = 0;
static mut INLINE_IVARS: IvarList<1> = IvarList::new([Ivar::new::<[u8; 1]>(c"_text", c"[1c]", &raw mut TEXT_OFFSET)]);

extern "C-unwind" fn inline_text(this: Id, _: Sel) -> *mut u8 {
    this.as_ptr().cast::<u8>().wrapping_add(memoffset::offset_of!(InlineString, text))
}

/// An autoreleased string of these pieces, or nil if there is no memory for it.
pub fn joined(pieces: &[&[u8]]) -> Id {
    let length = pieces.iter().map(|piece| piece.len()).sum();
    // SAFETY: only methods call this, and they run once the library is loaded.
    let string = runtime::class_createInstance(unsafe { Class::defined_at(&raw mut INLINE_CLASS) }, length);
    if string == Id::NIL {
        return string;
    }
    let mut end = inline_text(string, Message::Utf8String.sel());
    for piece in pieces {
        // SAFETY: the new instance has zeroed room for all the pieces and one byte more.
        unsafe {
            end.copy_from_nonoverlapping(piece.as_ptr(), piece.len());
            end = end.add(piece.len());
        }
    }
    // SAFETY: the pool takes the new string's only reference.
    unsafe { runtime::objc_autorelease(string) }
}
