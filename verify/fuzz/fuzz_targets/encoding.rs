//! The operations on type encodings never panic, and agree with one another.
#![no_main]

use objc::encoding::{self, RecordLayout};

fn check_type(text: &[u8]) {
    let layout = match encoding::layout_of(text) {
        Ok(layout) => layout,
        Err(error) => return assert!(!error.to_string().contains('\n')),
    };
    assert!(layout.align.is_power_of_two());
    assert_eq!(encoding::measure(text), Ok(layout));
    assert_eq!(encoding::skip_type(&mut { text }), Ok(()));

    let mut rest = text;
    let is_atomic = encoding::skip_qualifiers(&mut rest);
    if !is_atomic && let Ok(mut record) = RecordLayout::open(&mut rest) {
        while let Some(member) = record.next_member(&mut rest).unwrap() {
            assert!(member.offset <= layout.size);
        }
        assert_eq!(record.finish(), Ok(layout));
    }
}

fn check_signature(text: &[u8], other: &[u8]) {
    let is_sound = encoding::signature_parts(text).all(|part| part.is_ok());
    assert_eq!(encoding::same_signature(text, text), is_sound);
    assert_eq!(encoding::same_signature(text, other), encoding::same_signature(other, text));
    assert!(encoding::without_class_names(text).len() <= text.len());
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A zero byte ends the first encoding and starts a second.
    let mut texts = data.splitn(2, |&byte| byte == 0);
    let (text, other) = (texts.next().unwrap(), texts.next().unwrap_or_default());
    check_type(text);
    check_signature(text, other);
});
