//! The class `NSObject`.
//!
//! As in Apple's runtime, class objects have methods of their own rather than inheriting the
//! instance methods, so a category or a swizzle changes only the side that it names.

use std::ptr::null_mut;

use crate::metadata::{Ivar, IvarList};
use crate::protocols::{self, Adoption, Protocol};
use crate::runtime::{self, Bool, Class, Id, Imp, Sel, Zone, refuse};
use crate::selectors::Message;
use crate::string;

class! {
    pub class CLASS = "NSObject",
    class_methods: methods![
        Load => nothing,
        Initialize => nothing,
        TrivialAllocInit => nothing,
        Alloc => alloc,
        AllocWithZone => alloc_with_zone,
        New => new,
        Dealloc => nothing,
        Retain => itself,
        Release => nothing,
        Autorelease => itself,
        RetainCount => immortal_count,
        AllowsWeakReference => allows_weak_reference,
        RetainWeakReference => retain_weak_reference,
        Copy => itself,
        CopyWithZone => itself,
        MutableCopy => itself,
        MutableCopyWithZone => itself,
        This => itself,
        Class => itself,
        Superclass => class_superclass,
        IsSubclassOfClass => is_subclass_of,
        IsKindOfClass => class_is_kind_of,
        IsMemberOfClass => class_is_member_of,
        ConformsToProtocol => class_conforms_to,
        RespondsToSelector => responds_to,
        InstancesRespondToSelector => instances_respond_to,
        MethodForSelector => method_for,
        InstanceMethodForSelector => instance_method_for,
        Hash => hash,
        IsEqual => is_equal,
        Description => class_description,
        DebugDescription => debug_description,
        PerformSelector => perform,
        PerformSelectorWithObject => perform_with_one,
        PerformSelectorWithObjects => perform_with_two,
        ResolveClassMethod => no,
        ResolveInstanceMethod => no,
        ForwardingTargetForSelector => no_object,
        DoesNotRecognizeSelector => does_not_recognize,
        MethodSignatureForSelector => needs_foundation,
        InstanceMethodSignatureForSelector => needs_foundation,
        ForwardInvocation => forward_invocation,
    ],
    {
        instance_size: -(size_of::<Class>() as isize),
        ivars: (&raw mut IVARS).cast(),
        protocols: (&raw mut PROTOCOLS).cast(),
        properties: (&raw mut protocols::OBJECT_PROPERTIES).cast(),
        methods: methods![
            ArcCompliantRetainRelease => nothing,
            Init => itself,
            Dealloc => dealloc,
            Finalize => nothing,
            Retain => retain,
            Release => release,
            Autorelease => autorelease,
            RetainCount => retain_count,
            AllowsPlainWeakReferences => nothing,
            AllowsWeakReference => allows_weak_reference,
            RetainWeakReference => retain_weak_reference,
            Zone => zone,
            Copy => copy,
            MutableCopy => mutable_copy,
            This => itself,
            Class => class,
            Superclass => superclass,
            IsProxy => no,
            IsKindOfClass => is_kind_of,
            IsMemberOfClass => is_member_of,
            ConformsToProtocol => conforms_to,
            RespondsToSelector => responds_to,
            MethodForSelector => method_for,
            Hash => hash,
            IsEqual => is_equal,
            Description => description,
            DebugDescription => debug_description,
            PerformSelector => perform,
            PerformSelectorWithObject => perform_with_one,
            PerformSelectorWithObjects => perform_with_two,
            ForwardingTargetForSelector => no_object,
            DoesNotRecognizeSelector => does_not_recognize,
            MethodSignatureForSelector => needs_foundation,
            ForwardInvocation => forward_invocation,
        ],
    }
}

static mut PROTOCOLS: Adoption = Adoption::of(Protocol::Object);
static mut IVARS: IvarList<1> = IvarList::new([Ivar::new::<Class>(c"isa", c"#", &raw mut ISA_OFFSET)]);

// Under Apple's ABI, clang knows this offset by heart.
crate::alias::exported_i32!("__objc_ivar_offset_NSObject.isa.#", 0);
static mut ISA_OFFSET: i32 = 0;
#[unsafe(export_name = "__objc_ivar_offset_NSObject.isa")]
static mut LEGACY_ISA_OFFSET_ADDRESS: *mut i32 = &raw mut ISA_OFFSET;

// These five serve any selector, whatever further arguments it has.

pub extern "C-unwind" fn nothing(_: Id, _: Sel) {}

pub extern "C-unwind" fn itself(this: Id, _: Sel) -> Id {
    this
}

extern "C-unwind" fn no(_: Id, _: Sel) -> Bool {
    0
}

extern "C-unwind" fn no_object(_: Id, _: Sel) -> Id {
    Id::NIL
}

extern "C-unwind" fn needs_foundation(this: Id, message: Sel) -> Id {
    refuse(this, message, c"message that needs a Foundation")
}

// Allocation and counting

extern "C-unwind" fn alloc(class: Class, _: Sel) -> Id {
    // SAFETY: +allocWithZone: returns an object.
    unsafe { class.as_object().send(Message::AllocWithZone) }
}

extern "C-unwind" fn alloc_with_zone(class: Class, _: Sel, _: Zone) -> Id {
    runtime::class_createInstance(class, 0)
}

extern "C-unwind" fn new(class: Class, _: Sel) -> Id {
    runtime::objc_alloc_init(class)
}

unsafe extern "C-unwind" fn dealloc(this: Id, _: Sel) {
    // SAFETY: -dealloc is the last message that an object gets.
    unsafe { runtime::object_dispose(this) };
}

extern "C-unwind" fn retain(this: Id, _: Sel) -> Id {
    runtime::objc_retain_fast_np(this)
}

unsafe extern "C-unwind" fn release(this: Id, _: Sel) {
    // SAFETY: the sender gives up a reference that it owns.
    unsafe { runtime::objc_release_fast_np(this) }
}

unsafe extern "C-unwind" fn autorelease(this: Id, _: Sel) -> Id {
    // SAFETY: the sender gives up a reference that it owns.
    unsafe { runtime::_objc_rootAutorelease(this) }
}

extern "C-unwind" fn retain_count(this: Id, _: Sel) -> usize {
    runtime::object_getRetainCount_np(this)
}

extern "C-unwind" fn allows_weak_reference(this: Id, _: Sel) -> Bool {
    (runtime::object_getRetainCount_np(this) != 0).into()
}

extern "C-unwind" fn retain_weak_reference(this: Id, _: Sel) -> Bool {
    runtime::_objc_rootTryRetain(this)
}

pub extern "C-unwind" fn immortal_count(_: Id, _: Sel) -> usize {
    usize::MAX
}

extern "C-unwind" fn zone(_: Id, _: Sel) -> Zone {
    null_mut()
}

extern "C-unwind" fn copy(this: Id, _: Sel) -> Id {
    // SAFETY: -copyWithZone: returns an object.
    unsafe { this.send(Message::CopyWithZone) }
}

extern "C-unwind" fn mutable_copy(this: Id, _: Sel) -> Id {
    // SAFETY: -mutableCopyWithZone: returns an object.
    unsafe { this.send(Message::MutableCopyWithZone) }
}

// Classes and protocols

extern "C-unwind" fn class(this: Id, _: Sel) -> Class {
    runtime::object_getClass(this)
}

extern "C-unwind" fn superclass(this: Id, _: Sel) -> Class {
    runtime::class_getSuperclass(this.class())
}

extern "C-unwind" fn class_superclass(class: Class, _: Sel) -> Class {
    runtime::class_getSuperclass(class)
}

extern "C-unwind" fn is_kind_of(this: Id, _: Sel, other: Class) -> Bool {
    this.class().inherits_from(other).into()
}

extern "C-unwind" fn class_is_kind_of(this: Id, _: Sel, other: Class) -> Bool {
    runtime::object_getClass(this).inherits_from(other).into()
}

extern "C-unwind" fn is_member_of(this: Id, _: Sel, other: Class) -> Bool {
    (this.class() == other).into()
}

extern "C-unwind" fn class_is_member_of(this: Id, _: Sel, other: Class) -> Bool {
    (runtime::object_getClass(this) == other).into()
}

extern "C-unwind" fn is_subclass_of(class: Class, _: Sel, other: Class) -> Bool {
    class.inherits_from(other).into()
}

unsafe extern "C-unwind" fn conforms_to(this: Id, message: Sel, protocol: Id) -> Bool {
    // SAFETY: the two methods have one contract.
    unsafe { class_conforms_to(this.class(), message, protocol) }
}

unsafe extern "C-unwind" fn class_conforms_to(class: Class, _: Sel, protocol: Id) -> Bool {
    // SAFETY: the sender passes a protocol or nil.
    let adopts = |class| unsafe { runtime::class_conformsToProtocol(class, protocol) != 0 };
    class.lineage().any(adopts).into()
}

// Identity

extern "C-unwind" fn hash(this: Id, _: Sel) -> usize {
    this.address()
}

extern "C-unwind" fn is_equal(this: Id, _: Sel, other: Id) -> Bool {
    (this == other).into()
}

extern "C-unwind" fn description(this: Id, _: Sel) -> Id {
    let mut ending = [0u8; 32];
    // SAFETY: the buffer has that length, and `%p` has its argument.
    unsafe { libc::snprintf(ending.as_mut_ptr().cast(), ending.len(), c": %p>".as_ptr(), this.as_ptr()) };
    let ending = ending.split(|&byte| byte == 0).next().unwrap_or_default();
    string::joined(&[b"<", this.class().name().to_bytes(), ending])
}

extern "C-unwind" fn class_description(class: Class, _: Sel) -> Id {
    string::joined(&[class.name().to_bytes()])
}

extern "C-unwind" fn debug_description(this: Id, _: Sel) -> Id {
    // SAFETY: -description returns an object.
    unsafe { this.send(Message::Description) }
}

// Messages

extern "C-unwind" fn responds_to(this: Id, _: Sel, name: Sel) -> Bool {
    runtime::object_getClass(this).lists_or_resolves(name).into()
}

extern "C-unwind" fn instances_respond_to(class: Class, _: Sel, name: Sel) -> Bool {
    class.lists_or_resolves(name).into()
}

/// Treats a null selector as one that the receiver does not know.
fn require_selector(receiver: Id, name: Sel) {
    if name.is_null() {
        receiver.does_not_recognize(name);
    }
}

extern "C-unwind" fn method_for(this: Id, _: Sel, name: Sel) -> Imp {
    require_selector(this, name);
    runtime::class_getMethodImplementation(runtime::object_getClass(this), name)
}

extern "C-unwind" fn instance_method_for(class: Class, _: Sel, name: Sel) -> Imp {
    require_selector(class.as_object(), name);
    runtime::class_getMethodImplementation(class, name)
}

unsafe extern "C-unwind" fn perform(this: Id, message: Sel, name: Sel) -> Id {
    // SAFETY: the sender names a method that takes nothing.
    unsafe { perform_with_two(this, message, name, Id::NIL, Id::NIL) }
}

unsafe extern "C-unwind" fn perform_with_one(this: Id, message: Sel, name: Sel, first: Id) -> Id {
    // SAFETY: the sender names a method that takes one object at most.
    unsafe { perform_with_two(this, message, name, first, Id::NIL) }
}

unsafe extern "C-unwind" fn perform_with_two(this: Id, _: Sel, name: Sel, first: Id, second: Id) -> Id {
    if name.is_null() {
        this.does_not_recognize(name);
        return Id::NIL;
    }
    // SAFETY: the sender names a method that takes two objects at most.
    unsafe { this.send_with(name, first, second) }
}

extern "C-unwind" fn does_not_recognize(this: Id, _: Sel, name: Sel) {
    refuse(this, name, c"unrecognized selector")
}

extern "C-unwind" fn forward_invocation(this: Id, _: Sel, invocation: Id) {
    // SAFETY: an invocation's -selector returns one, and nil returns null.
    this.does_not_recognize(unsafe { invocation.send(Message::SelectorOfInvocation) });
}
