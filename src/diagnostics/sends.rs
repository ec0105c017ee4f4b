//! The trace of sends.

use super::options;
use super::report::{self, json::object};
use crate::model::{ClassRef, Object, Sel};

/// Such as `-[View setFrame:]`.
pub fn name(class: ClassRef, selector: Sel) -> String {
    format!("{}[{} {selector}]", class.sign(), class.visible())
}

#[cold]
pub fn trace(receiver: Object, class: ClassRef, selector: Sel) {
    let send = name(class, selector);
    if options().traces(&send) {
        // SAFETY: it has no preconditions.
        let (thread, address) = (unsafe { libc::gettid() } as usize, format!("{:#x}", receiver.address()));
        let text = format!("thread {thread}: {send} to {address}\n");
        report::write("send", &text, object! { "send": send, "object": address, "thread": thread });
    }
}
