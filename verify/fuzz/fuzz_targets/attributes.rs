//! Any text parses as property attributes, and joining them again loses none.
#![no_main]

use objc::{attributes, encoding};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let pairs: Vec<_> = attributes::parse(text).collect();
    let joined = attributes::join(pairs.iter().copied());
    assert!(joined.len() <= text.len());
    // A malformed type may read differently once the separators and quotes around it are tidied.
    let is_sound = |&(name, mut value): &(&[u8], &[u8])| name != b"T" || encoding::skip_type(&mut value).is_ok();
    if pairs.iter().all(is_sound) {
        assert!(attributes::parse(&joined).eq(pairs));
    }
});
