//! Finding classes by name, and listing them.

use super::c_types::{Class, Out, Str, copy_list, fill};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::dispatch::reentry::{self, Question};
use crate::loader;
use crate::model::hooks::{ClassByName, Hook, LOOKUP_CLASS};
use crate::model::{ClassRef, Runtime, registry};
use crate::sys::{Text, fatal};
use std::ffi::{c_int, c_uint};
use std::vec;

type GetClassHook = extern "C-unwind" fn(Text<'_>, &mut Class) -> bool;

static GET_CLASS_HOOK: Hook<GetClassHook> = Hook::unset();
static UNKNOWN_CLASS_HANDLER: Hook<ClassByName> = Hook::unset();

extern "C-unwind" fn knows_no_class(_name: Text<'_>, _found: &mut Class) -> bool {
    false
}

/// A hook that itself looks up the name that it was given finds nothing, and so does not recurse.
#[cold]
fn unless_already_asking(name: Text<'_>, ask: fn(Text<'_>) -> Class) -> Class {
    reentry::unless_asking(Question::Class(name.as_c_str()), || ask(name))
}

fn ask_chained_hooks(name: Text<'_>) -> Class {
    let mut found = None;
    GET_CLASS_HOOK.get()?(name, &mut found).then_some(found)?
}

fn ask_all_hooks(name: Text<'_>) -> Class {
    ask_chained_hooks(name).or_else(|| LOOKUP_CLASS.get()?(name)).or_else(|| UNKNOWN_CLASS_HANDLER.get()?(name))
}

#[inline(always)]
fn find(name: Text<'_>) -> Class {
    registry::class_by_text(name).or_else(|| unless_already_asking(name, ask_all_hooks))
}

/// Compiled code would go on to send to nil, which hides the cause.
#[inline(always)]
fn find_for_compiled_code(name: Text<'_>) -> Class {
    #[cold]
    fn by_contents(name: Text<'_>) -> Class {
        registry::remember_literal(name);
        find(name).or_else(|| {
            registry::stop_if_orphaned(name);
            None
        })
    }
    registry::class_by_literal(name).or_else(|| by_contents(name))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_getClass(name: Str<'_>) -> Class {
    find(name?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_getMetaClass(name: Str<'_>) -> Class {
    find(name?).map(ClassRef::metaclass)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_lookUpClass(name: Str<'_>) -> Class {
    let name = name?;
    registry::class_by_text(name).or_else(|| unless_already_asking(name, ask_chained_hooks))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_getRequiredClass(name: Str<'_>) -> Class {
    let name = name?;
    find_for_compiled_code(name).or_else(|| fatal!("the required class {name} has not been loaded"))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_get_class(name: Str<'_>) -> Class {
    find_for_compiled_code(name?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_lookup_class(name: Str<'_>) -> Class {
    find_for_compiled_code(name?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_get_meta_class(name: Str<'_>) -> Class {
    find_for_compiled_code(name?).map(ClassRef::metaclass)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setGetUnknownClassHandler(handler: Option<ClassByName>) -> Option<ClassByName> {
    UNKNOWN_CLASS_HANDLER.replace(handler)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setHook_getClass(hook: Option<GetClassHook>, previous: Out<'_, GetClassHook>) {
    GET_CLASS_HOOK.chain(hook, knows_no_class, previous);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_registerAlias_np(class: Class, alias: Str<'_>) -> bool {
    class.zip(alias).is_some_and(|(class, alias)| loader::add_alias(class, alias))
}

#[unsafe(no_mangle)]
pub extern "C" fn alias_getClass(alias: Str<'_>) -> Class {
    let alias = alias?;
    registry::class_by_text(alias).filter(|class| class.name() != alias)
}

/// # Safety
/// `buffer` is null or has room for `capacity` classes.
pub(super) unsafe fn list_classes(buffer: *mut ClassRef, capacity: c_int, dialect: Dialect) -> c_int {
    let classes = registry::all_classes(&Runtime::lock());
    // SAFETY: the caller's promise.
    let stored = unsafe { fill(buffer, capacity.max(0) as usize, &classes) };
    (if stored == 0 || dialect.has(Behaviour::ClassListGivesTotal) { classes.len() } else { stored }) as c_int
}

/// # Safety
/// `buffer` is null or has room for `capacity` classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_getClassList(buffer: *mut ClassRef, capacity: c_int) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { list_classes(buffer, capacity, Dialect::Gnustep) }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyClassList(count: Out<'_, c_uint>) -> *mut ClassRef {
    copy_list(registry::all_classes(&Runtime::lock()), count)
}

/// The state is the classes still to come, and is freed after the last.
#[unsafe(no_mangle)]
pub extern "C" fn objc_next_class(state: Option<&mut Option<Box<vec::IntoIter<ClassRef>>>>) -> Class {
    let state = state?;
    let class = state.get_or_insert_with(|| Box::new(registry::all_classes(&Runtime::lock()).into_iter())).next();
    if class.is_none() {
        *state = None;
    }
    class
}
