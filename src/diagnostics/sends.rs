//! The trace of sends.

use super::{options, output};
use crate::model::{ClassRef, Object, Sel};

/// Such as `-[View setFrame:]`.
pub fn name(class: ClassRef, selector: Sel) -> String {
    format!("{}[{} {selector}]", class.sign(), class.visible())
}

#[cold]
pub fn trace(receiver: Object, class: ClassRef, selector: Sel) {
    let send = name(class, selector);
    if options().traces(&send) {
        let mut record = output::new();
        // SAFETY: it has no preconditions.
        record.send(&send, receiver.address(), unsafe { libc::gettid() } as usize);
        output::write(&record.bytes);
    }
}
