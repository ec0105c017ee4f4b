//! A class's own facts.

use super::c_types::Class;
use crate::edit::hierarchy;
use crate::model::{ClassRef, Flags, Runtime};
use crate::sys::{Text, fatal, warning};
use std::ffi::c_int;

pub fn name_or_nil(class: Class) -> Text<'static> {
    class.map_or(Text::new(c"nil"), ClassRef::name)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getName(class: Class) -> Text<'static> {
    name_or_nil(class)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getSuperclass(class: Class) -> Class {
    class?.registered().superclass()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_setSuperclass(class: Class, superclass: Class) -> Class {
    let (class, superclass) = (class?.registered(), superclass?);
    let old = class.superclass();
    // A class and its metaclass move together, so the second of a pair of calls has nothing to do.
    let instance_class = |class: ClassRef| class.record().instance_class;
    if old != Some(superclass) && !hierarchy::set_superclass(instance_class(class), instance_class(superclass)) {
        warning!("{superclass} cannot become the superclass of {class}, from which it inherits");
    }
    old
}

#[unsafe(no_mangle)]
pub extern "C" fn class_isMetaClass(class: Class) -> bool {
    class.is_some_and(|class| class.is(Flags::META))
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getInstanceSize(class: Class) -> usize {
    class.map_or(0, |class| class.registered().instance_size())
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getVersion(class: Class) -> c_int {
    class.map_or(0, |class| class.registered().state(&Runtime::lock()).version)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_setVersion(class: Class, version: c_int) {
    if let Some(class) = class {
        class.registered().state_mut(&mut Runtime::lock()).version = version;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn class_pose_as(impostor: Class, superclass: Class) -> Class {
    let (impostor, superclass) = (impostor?, superclass?);
    fatal!("{impostor} cannot pose as {superclass}: posing is not supported; exchange their methods instead")
}
