//! Holds freed objects back from `free` for a while, so that a late use of one is caught.
//!
//! A freed instance gets a class that takes no fast path. A freed block keeps its class, since
//! `_Block_release` ignores any other; its count shows that it is dead, and its code is replaced.

use super::live::Record;
use super::sites::{self, List};
use super::{findings, is_reentered, lasting_name, options};
use crate::compat::{block_classes, foundation};
use crate::dispatch::responds;
use crate::edit::{hierarchy::Blueprint, methods};
use crate::memory::allocation;
use crate::memory::counter::Counter;
use crate::model::block::Literal;
use crate::model::class::OwnClass;
use crate::model::{ClassRef, Flags, Imp, Object, Runtime, Sel, known};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Text, fatal};
use objc_report::history::Entry;
use objc_report::process::Kind;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

/// With the records that describe the objects.
const MOST_BYTES: usize = 64 << 20;

static FREED: OwnClass = OwnClass::new(&raw const FREED_METACLASS);
static FREED_METACLASS: OwnClass = OwnClass::new(ptr::null());

#[derive(Clone)]
struct Zombie {
    address: usize,
    bytes: usize,
    class: Text<'static>,
    allocated: List,
    freed: List,
    history: Vec<Entry>,
    /// The Foundation's are never freed; only the records of them are dropped.
    is_ours: bool,
}

pub struct Quarantine {
    /// Oldest first.
    zombies: VecDeque<Zombie>,
    bytes: usize,
}

pub static QUARANTINE: Mutex<Quarantine> = Mutex::new(Rank::Leaf, Quarantine { zombies: VecDeque::new(), bytes: 0 });

/// Makes the class of freed instances, which no name finds.
#[cold]
pub fn start(runtime: &mut Runtime) {
    let class = FREED.class();
    if !class.is_registered() {
        Blueprint::empty(runtime, class, Text::new(c"_FreedObject"), None, Flags::NONE).install(runtime);
        stop_at_counting(runtime, class);
    }
}

/// These are also called without a send.
fn stop_at_counting(runtime: &mut Runtime, class: ClassRef) {
    extern "C" fn count(object: Object, selector: Sel) -> ! {
        stop(&[object.address()], &selector.to_string())
    }

    for selector in [known::RETAIN, known::RELEASE, known::AUTORELEASE] {
        methods::add(runtime, class, selector, Imp::of(count as _), None);
    }
}

/// A pointer to the result may come before the block.
extern "C" fn call_freed_block(first: usize, second: usize) -> ! {
    stop(&[first, second], "call")
}

/// Returns false if the caller should free the allocation after all.
///
/// # Safety
/// `memory` is being freed, and is described by `record`.
pub unsafe fn adopt(memory: NonNull<c_void>, record: &Record, history: Vec<Entry>) -> bool {
    // SAFETY: the caller's promise.
    let class = unsafe {
        match record.kind() {
            _ if is_reentered() => return false,
            Kind::Variable | Kind::FoundationInstance => return false,
            Kind::Block => {
                memory.cast::<Literal>().as_mut().invoke = call_freed_block as _;
                Text::new(c"block")
            }
            Kind::Instance => {
                let object = Object::new(memory);
                let name = lasting_name(object.isa().visible());
                object.replace_isa(FREED.class().as_ptr());
                name
            }
        }
    };
    let address = memory.as_ptr().expose_provenance();
    let bytes = allocation::capacity(memory).unwrap_or(record.size() as usize) + size_of::<Zombie>();
    hold(Zombie { address, bytes, class, allocated: record.site(), freed: sites::current(), history, is_ours: true });
    true
}

/// The Foundation is about to make `object`, which was of `class`, an instance of `zombie_class`.
pub fn note_kept_by_foundation(
    object: Object,
    class: ClassRef,
    record: &Record,
    history: Vec<Entry>,
    zombie_class: ClassRef,
) {
    if !responds(zombie_class, known::RELEASE) {
        stop_at_counting(&mut Runtime::lock(), zombie_class);
    }
    let (address, bytes, class) = (object.address(), size_of::<Zombie>(), lasting_name(class.visible()));
    hold(Zombie { address, bytes, class, allocated: record.site(), freed: sites::current(), history, is_ours: false });
}

fn hold(mut zombie: Zombie) {
    zombie.bytes += size_of_val(&*zombie.history);
    let quarantine = &mut *QUARANTINE.lock();
    while quarantine.bytes + zombie.bytes > MOST_BYTES
        && let Some(oldest) = quarantine.zombies.pop_front()
    {
        quarantine.bytes -= oldest.bytes;
        if oldest.is_ours {
            // SAFETY: it was adopted, and has just left the only list of it.
            unsafe { allocation::give_back(NonNull::new_unchecked(ptr::with_exposed_provenance_mut(oldest.address))) };
        }
    }
    quarantine.bytes += zombie.bytes;
    quarantine.zombies.push_back(zombie);
}

fn find(addresses: &[usize]) -> Option<Zombie> {
    let zombies = &QUARANTINE.lock().zombies;
    addresses.iter().find_map(|&address| zombies.iter().rfind(|zombie| zombie.address == address).cloned())
}

#[cold]
fn stop(addresses: &[usize], operation: &str) -> ! {
    let Some(Zombie { address, class, allocated, freed, history, .. }) = find(addresses) else {
        fatal!("{operation} reached an object at {:#x} that was freed long ago", addresses[0]);
    };
    let message = format!("-[{class} {operation}] reached the {class} at {address:#x} after it was freed");
    let message = match operation {
        "call" if class == Text::new(c"block") => format!("the block at {address:#x} was called after it was freed"),
        "object_dispose" => format!("the {class} at {address:#x} was freed twice"),
        _ => message,
    };
    let mut finding = findings::here("zombie", address, message).with("class", &class).with("selector", &operation);
    finding.stacks.extend([("freed", freed.number()), ("allocated", allocated.number())]);
    finding.history = history;
    findings::report(&finding);
    match options().error_exit_code {
        // SAFETY: the program's exit handlers are skipped, as its state is unsound, but not its output.
        Some(code) => unsafe {
            libc::fflush(ptr::null_mut());
            libc::_exit(code.into())
        },
        None => std::process::abort(),
    }
}

/// Stops the program if `object` has been freed.
pub fn check_use(object: Object, selector: Sel) {
    let class = object.quick_class();
    if class == Some(FREED.class()) || class.is_some_and(foundation::is_zombie) {
        stop(&[object.address()], &selector.to_string());
    } else if class == Some(block_classes::HEAP.class()) && has_freed_count(object.address()) {
        check_address(object.address(), &selector.to_string());
    }
}

pub fn check_dispose(object: Object) {
    if object.quick_class() == Some(FREED.class()) {
        stop(&[object.address()], "object_dispose");
    }
}

fn has_freed_count(address: usize) -> bool {
    let memory = NonNull::new(ptr::with_exposed_provenance_mut(address));
    memory.is_some_and(|memory| Counter::of(memory).state().is_freed())
}

/// The same for something whose count shows no owner, as it also does during `-dealloc`.
pub fn check_address(address: usize, operation: &str) {
    if has_freed_count(address) && find(&[address]).is_some() {
        stop(&[address], operation);
    }
}
