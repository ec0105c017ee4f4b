//! Starts the most called functions on a cache line, so that each one's fast path fits in as few
//! as it can.
//!
//! Stable Rust has no attribute for that. Each function has a section of its own, though, and a
//! section takes the largest alignment asked of it.

std::arch::global_asm!(
    ".irp name, objc_msg_lookup, objc_msg_lookup_super, objc_msg_lookup_sender, objc_retain, objc_release, \
     objc_storeStrong, objc_autorelease, objc_loadWeakRetained, objc_alloc, objc_alloc_init, object_dispose, \
     object_getClass, object_setClass, class_getSuperclass, class_respondsToSelector",
    ".pushsection .text.\\name,\"ax\",%progbits",
    ".p2align 6",
    ".popsection",
    ".endr",
);
