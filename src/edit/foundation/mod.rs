//! Prepares Debian's Foundation for code with ARC, blocks and weak references.

mod invocation;
pub mod ivar_offsets;
pub mod linking;
mod timer;

use super::{builtin, methods};
use crate::blocks;
use crate::compat::{block_classes, foundation};
use crate::memory::count::State;
use crate::memory::counter::own_counter;
use crate::memory::foundation_count::{self, ExtraOwners};
use crate::memory::{pool, release, stack_block};
use crate::model::block::Block;
use crate::model::{ClassRef, Id, Imp, Object, Runtime, Sel, known, registry};
use crate::sys::image::{self, Image};
use crate::sys::{Text, fatal};
use std::ffi::CStr;
use std::ptr;

/// May run `+initialize`. Doing it again changes nothing.
///
/// # Safety
/// `extra_owners` is the Foundation's `NSExtraRefCount`.
pub unsafe fn adopt(extra_owners: ExtraOwners) {
    let Some(root) = foundation::own_pools().and(registry::class_named(c"NSObject")) else {
        fatal!(
            "this code was linked with libobjc-foundation, but no Foundation that was built for GCC's runtime runs on \
             this one. Link the program with $(pkg-config --libs libobjc-foundation), or start it with objc-run; with \
             any other Foundation, link with plain libobjc"
        );
    };
    // SAFETY: the caller's promise, and a Foundation with its own pools allocates its own objects.
    if !unsafe { foundation_count::is_as_expected(extra_owners) } {
        fatal!("this Foundation does not keep its retain counts where libobjc-foundation expects them");
    }
    // If a category has replaced the method, weak references rely on watching `-dealloc`.
    for (index, name) in foundation::ROOTS.into_iter().enumerate() {
        if let Some(root) = registry::class_named(name)
            && replace_own_method(root, known::RELEASE, Imp::of(foundation_count::release as _), drop).is_some()
        {
            foundation::note_releases_are_seen(index, root);
        }
    }
    timer::mend();
    invocation::mend();
    builtin::give_blocks_a_root(root);
    count_blocks();
    count_stack_blocks();
}

/// The Foundation's definition, whichever comes first in symbol lookups.
pub fn own_function(name: &CStr) -> Option<Imp> {
    let symbols = image::exported_with_prefix(foundation::own_pools()?.address(), name.to_bytes_with_nul());
    Imp::new(ptr::with_exposed_provenance(symbols.first()?.1))
}

/// None, and nothing changes, unless the method is the Foundation's own. `before` gets its code.
pub fn replace_own_method(class: ClassRef, selector: Sel, imp: Imp, before: impl FnOnce(Imp)) -> Option<()> {
    let library = Image::at(class.address())?;
    let runtime = &mut Runtime::lock();
    let method =
        class.find_method(runtime, selector).filter(|method| library.contains(method.imp().as_ptr().addr()))?;
    before(method.imp());
    methods::set_imp(runtime, method, imp);
    Some(())
}

/// `NSObject`'s method would read the word before the block.
fn count_blocks() {
    extern "C" fn owners(block: Object, _: Sel) -> usize {
        own_counter(block).map_or(State::MOST_OWNERS, |counter| counter.state().owners())
    }

    let (owners, types) = (Imp::of(owners as _), Some(Text::new(c"Q16@0:8")));
    for blocks in [&block_classes::STACK, &block_classes::HEAP, &block_classes::GLOBAL] {
        methods::add(&mut Runtime::lock(), blocks.class(), known::RETAIN_COUNT, owners, types);
    }
}

/// The Foundation's `-retain` makes a new copy each time, which a message to the original cannot release.
fn count_stack_blocks() {
    extern "C-unwind" fn retain(block: Block, _: Sel) -> Id {
        stack_block::retain_or_copy(block, || blocks::copy(block).map(Block::as_object))
    }
    extern "C-unwind" fn release_copy(block: Object, _: Sel) {
        release(Some(block));
    }
    extern "C-unwind" fn autorelease(block: Id, _: Sel) -> Id {
        pool::autorelease_without_message(block)
    }

    for (selector, types, code) in [
        (known::RETAIN, c"@16@0:8", retain as _),
        (known::RELEASE, c"Vv16@0:8", release_copy as _),
        (known::AUTORELEASE, c"@16@0:8", autorelease as _),
    ] {
        methods::add(
            &mut Runtime::lock(),
            block_classes::STACK.class(),
            selector,
            Imp::of(code),
            Some(Text::new(types)),
        );
    }
}
