//! Every selector that the library implements or sends, with its types.

use std::ffi::{CStr, c_char};

use crate::runtime::Sel;

#[repr(C)]
pub struct SelectorRecord {
    name: *const c_char,
    types: *const c_char,
}

macro_rules! selectors {
    ($($variant:ident $name:literal $types:expr;)*) => {
        #[derive(Clone, Copy)]
        pub enum Message {
            $($variant),*
        }

        const TYPES: &[&CStr] = &[$($types),*];

        pub static mut RECORDS: [SelectorRecord; TYPES.len()] = [$(SelectorRecord {
            name: $name.as_ptr(),
            types: $types.as_ptr(),
        }),*];
    };
}

impl Message {
    pub const fn sel(self) -> Sel {
        // SAFETY: each message has a record, and the constructor starts by registering them.
        unsafe { Sel::at((&raw mut RECORDS).cast::<SelectorRecord>().wrapping_add(self as usize)) }
    }

    pub const fn types(self) -> *const c_char {
        TYPES[self as usize].as_ptr()
    }
}

const ACTION: &CStr = c"v16@0:8";
const GIVES_OBJECT: &CStr = c"@16@0:8";
const GIVES_CLASS: &CStr = c"#16@0:8";
const GIVES_BOOL: &CStr = c"C16@0:8";
const GIVES_COUNT: &CStr = c"Q16@0:8";
const TAKES_OBJECT: &CStr = c"v24@0:8@16";
const TESTS_OBJECT: &CStr = c"C24@0:8@16";
const TESTS_CLASS: &CStr = c"C24@0:8#16";
const TESTS_SELECTOR: &CStr = c"C24@0:8:16";
const OBJECT_FOR_SELECTOR: &CStr = c"@24@0:8:16";
const OBJECT_IN_ZONE: &CStr = c"@24@0:8^{_NSZone=}16";
const IMP_FOR_SELECTOR: &CStr = c"^?24@0:8:16";

selectors! {
    AddObject c"addObject:" TAKES_OBJECT;
    Alloc c"alloc" GIVES_OBJECT;
    AllocWithZone c"allocWithZone:" OBJECT_IN_ZONE;
    AllowsPlainWeakReferences c"_allowsPlainWeakReferences" ACTION;
    AllowsWeakReference c"allowsWeakReference" GIVES_BOOL;
    ArcCompatiblePool c"_ARCCompatibleAutoreleasePool" ACTION;
    ArcCompliantRetainRelease c"_ARCCompliantRetainRelease" ACTION;
    Autorelease c"autorelease" GIVES_OBJECT;
    Class c"class" GIVES_CLASS;
    ConformsToProtocol c"conformsToProtocol:" TESTS_OBJECT;
    Copy c"copy" GIVES_OBJECT;
    CopyWithZone c"copyWithZone:" OBJECT_IN_ZONE;
    Dealloc c"dealloc" ACTION;
    DebugDescription c"debugDescription" GIVES_OBJECT;
    Description c"description" GIVES_OBJECT;
    DoesNotRecognizeSelector c"doesNotRecognizeSelector:" c"v24@0:8:16";
    Drain c"drain" ACTION;
    Finalize c"finalize" ACTION;
    ForwardInvocation c"forwardInvocation:" TAKES_OBJECT;
    ForwardingTargetForSelector c"forwardingTargetForSelector:" OBJECT_FOR_SELECTOR;
    Hash c"hash" GIVES_COUNT;
    Init c"init" GIVES_OBJECT;
    Initialize c"initialize" ACTION;
    InstanceMethodForSelector c"instanceMethodForSelector:" IMP_FOR_SELECTOR;
    InstanceMethodSignatureForSelector c"instanceMethodSignatureForSelector:" OBJECT_FOR_SELECTOR;
    InstancesRespondToSelector c"instancesRespondToSelector:" TESTS_SELECTOR;
    IsEqual c"isEqual:" TESTS_OBJECT;
    IsEqualToString c"isEqualToString:" TESTS_OBJECT;
    IsKindOfClass c"isKindOfClass:" TESTS_CLASS;
    IsMemberOfClass c"isMemberOfClass:" TESTS_CLASS;
    IsProxy c"isProxy" GIVES_BOOL;
    IsSubclassOfClass c"isSubclassOfClass:" TESTS_CLASS;
    Length c"length" GIVES_COUNT;
    Load c"load" ACTION;
    MethodForSelector c"methodForSelector:" IMP_FOR_SELECTOR;
    MethodSignatureForSelector c"methodSignatureForSelector:" OBJECT_FOR_SELECTOR;
    MutableCopy c"mutableCopy" GIVES_OBJECT;
    MutableCopyWithZone c"mutableCopyWithZone:" OBJECT_IN_ZONE;
    New c"new" GIVES_OBJECT;
    PerformSelector c"performSelector:" OBJECT_FOR_SELECTOR;
    PerformSelectorWithObject c"performSelector:withObject:" c"@32@0:8:16@24";
    PerformSelectorWithObjects c"performSelector:withObject:withObject:" c"@40@0:8:16@24@32";
    Release c"release" c"Vv16@0:8";
    ResolveClassMethod c"resolveClassMethod:" TESTS_SELECTOR;
    ResolveInstanceMethod c"resolveInstanceMethod:" TESTS_SELECTOR;
    RespondsToSelector c"respondsToSelector:" TESTS_SELECTOR;
    Retain c"retain" GIVES_OBJECT;
    RetainCount c"retainCount" GIVES_COUNT;
    RetainWeakReference c"retainWeakReference" GIVES_BOOL;
    SelectorOfInvocation c"selector" c":16@0:8";
    StringWithUtf8String c"stringWithUTF8String:" c"@24@0:8r*16";
    Superclass c"superclass" GIVES_CLASS;
    This c"self" GIVES_OBJECT;
    TrivialAllocInit c"_TrivialAllocInit" ACTION;
    Utf8Length c"_UTF8Length" GIVES_COUNT;
    Utf8String c"UTF8String" c"r*16@0:8";
    WarnsWithoutPool c"_warnsWithoutPool" ACTION;
    Zone c"zone" c"^{_NSZone=}16@0:8";
}
