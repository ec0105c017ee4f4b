//! Which executable or library each class comes from.

use super::c_types::{Bool, Class, Out, Str, copy_list};
use crate::arch::return_site::pass_return_address;
use crate::compat::dialect::Dialect;
use crate::model::block::Block;
use crate::model::hooks::Hook;
use crate::model::{ClassRef, Flags, Protocol, Runtime, registry};
use crate::sys::Text;
use crate::sys::image::{Image, PINNED};
use std::ffi::{c_uint, c_void};

type ImageNameHook = extern "C-unwind" fn(Class, &mut Str<'static>) -> bool;

static IMAGE_NAME_HOOK: Hook<ImageNameHook> = Hook::unset();

/// `OBJC_DYNAMIC_CLASSES`.
const DYNAMIC_CLASSES: usize = usize::MAX;

/// Goes by the name: a non-PIE executable may hold a copy of the class itself.
fn address_in_image(class: ClassRef) -> Option<usize> {
    (!class.is(Flags::DISPOSABLE)).then(|| class.name().address())
}

/// With no image, the classes made at run time.
fn classes_of(image: Option<&Image>) -> Vec<ClassRef> {
    let mut classes = registry::all_classes(&Runtime::lock());
    classes.retain(|&class| match (address_in_image(class), image) {
        (Some(address), Some(image)) => image.contains(address),
        (address, image) => address.is_none() && image.is_none(),
    });
    classes
}

extern "C-unwind" fn own_image_name(class: Class, name: &mut Str<'static>) -> bool {
    *name = class.and_then(address_in_image).and_then(Image::at).map(|image| image.path);
    name.is_some()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_getImageName(class: Class) -> Str<'static> {
    let mut name = None;
    IMAGE_NAME_HOOK.get().unwrap_or(own_image_name)(Some(class?), &mut name).then_some(name)?
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setHook_getImageName(hook: Option<ImageNameHook>, previous: Out<'_, ImageNameHook>) {
    IMAGE_NAME_HOOK.chain(hook, own_image_name, previous);
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyImageNames(count: Out<'_, c_uint>) -> *mut Text<'static> {
    let paths = PINNED.lock().iter().map(|image| image.path).collect();
    copy_list(paths, count)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyClassNamesForImage(path: Str<'_>, count: Out<'_, c_uint>) -> *mut Text<'static> {
    let image = PINNED.lock().iter().find(|image| path.is_some_and(|path| image.path == path)).cloned();
    copy_list(image.iter().flat_map(|image| classes_of(Some(image))).map(ClassRef::name).collect(), count)
}

/// # Safety
/// `image` is null, `OBJC_DYNAMIC_CLASSES` or from `dlopen`, and `visit` takes a class and a `BOOL *`.
#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn objc_enumerateClasses(
    image: *mut c_void,
    prefix: Str<'_>,
    protocol: Option<Protocol>,
    superclass: Class,
    visit: Option<Block>,
) {
    unsafe extern "C-unwind" fn enumerate_classes(
        image: *mut c_void,
        prefix: Str<'_>,
        protocol: Option<Protocol>,
        superclass: Class,
        visit: Option<Block>,
        caller: usize,
    ) {
        let Some(visit) = visit else { return };
        let in_image = |image: Option<Image>| image.map(|image| classes_of(Some(&image))).unwrap_or_default();
        let mut classes = match image.addr() {
            DYNAMIC_CLASSES => classes_of(None),
            0 => in_image(Image::at(caller)),
            // SAFETY: the caller's promise.
            _ => in_image(unsafe { Image::opened_as(image) }),
        };
        let runtime = Runtime::lock();
        classes.retain(|class| {
            prefix.is_none_or(|prefix| class.name().bytes().starts_with(prefix.bytes()))
                && protocol.is_none_or(|protocol| class.conforms_to(&runtime, protocol, Dialect::Gnustep))
                && superclass.is_none_or(|above| class.superclass().is_some_and(|parent| parent.is_kind_of(above)))
        });
        drop(runtime);
        // SAFETY: the caller's promise.
        let invoke = unsafe { visit.code().cast::<extern "C-unwind" fn(Block, ClassRef, &mut Bool)>() };
        let mut stop = Bool(0);
        for class in classes {
            invoke(visit, class, &mut stop);
            if stop.get() {
                break;
            }
        }
    }
    pass_return_address!(5, enumerate_classes)
}
