//! What a report needs to know about the program.

use std::ffi::CStr;
use std::ops::Range;
use std::path::PathBuf;

pub const WORD: usize = size_of::<usize>();

/// The executable, or a shared library.
pub struct Image {
    pub path: PathBuf,
    /// What the loader added to the addresses in the file.
    pub bias: usize,
    pub is_executable: bool,
    pub holds_runtime: bool,
}

pub struct Line {
    pub function: Option<String>,
    pub file: String,
    pub number: usize,
}

/// The program's code.
pub trait Code {
    /// A list that the runtime has numbered: the return addresses of a stack, or the offsets of captures.
    fn list(&self, number: u32) -> &[usize];
    fn image_at(&self, address: usize) -> Option<Image>;
    /// Such as `-[View setFrame:]`.
    fn method_at(&self, address: usize) -> Option<String>;
    /// The line in each function that was inlined at `address`, innermost first, and then in the function itself.
    fn lines_at(&self, address: usize) -> Vec<Line>;
    fn demangled(&self, symbol: &CStr) -> String;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Instance,
    /// Allocated and counted by Debian's Foundation, which does not tell of an object's extra bytes.
    FoundationInstance,
    Block,
    /// A `__block` variable.
    Variable,
}

/// Something that has been allocated and not freed. Times are by a clock that ticks at each allocation.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub address: usize,
    pub kind: Kind,
    pub size: u32,
    /// The list of its stack.
    pub site: u32,
    pub born: u32,
    /// For an instance, when it was last retained. For a block, the list of the captures that it owns.
    pub detail: u32,
    pub owners: u32,
}

impl Allocation {
    /// A larger one is recorded with this size.
    pub const LARGEST_SIZE: u32 = (1 << 26) - 1;
}

/// What the compiler recorded about an ivar's references.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    Strong,
    /// It belongs to a `retain` or `copy` property.
    Property,
    /// It is weak or unretained, or belongs to an `assign` property.
    None,
    Unknown,
}

pub struct Ivar {
    pub name: String,
    pub offset: usize,
    pub ownership: Ownership,
    /// Its type is or holds a pointer to something other than an object.
    pub holds_pointers: bool,
    /// Its type mentions an object, as that of a pointer to an array of them does.
    pub mentions_objects: bool,
    /// Its class has ARC or C++ ivars, so a reference may be moved there without a retain.
    pub is_managed: bool,
}

pub struct Class {
    /// Its own, then those of its superclasses.
    pub names: Vec<String>,
    /// With those that it inherits.
    pub ivars: Vec<Ivar>,
    pub instance_size: usize,
    /// False if it overrides counting, and so may have owners that the runtime's count lacks.
    pub is_counted: bool,
}

pub struct Association {
    pub owner: usize,
    pub value: usize,
    pub is_retained: bool,
}

pub struct Thread<'a> {
    /// Nothing below this on its stack is in use.
    pub stack_bottom: usize,
    /// To its own variables, which glibc puts at the top of a stack that it makes. Zero if it is unknown.
    pub pointer: usize,
    pub registers: &'a [usize],
}

pub struct GlibcMalloc {
    /// Where the main arena ends.
    pub program_break: usize,
    /// The second word of each free block in a thread's cache.
    pub cache_key: Option<usize>,
    /// An address in glibc's own variables.
    pub variables: usize,
}

/// Where the search for references starts.
pub struct Surroundings<'a> {
    /// The text of `/proc/self/maps`, or else why there is to be no search.
    pub maps: Result<&'a [u8], &'static str>,
    pub page_size: usize,
    /// None if the program has another `malloc`.
    pub malloc: Option<GlibcMalloc>,
    pub threads: Vec<Thread<'a>>,
    /// False if some thread could not be stopped, and so is missing from `threads`.
    pub has_all_threads: bool,
    /// Also false if some thread was left waiting in a system call.
    pub has_all_registers: bool,
    /// Stacks that threads had before they ended. Each may since have got another use.
    pub ended_stacks: Vec<Range<usize>>,
    /// The runtime's heap and tables, which own nothing.
    pub ignored: Vec<Range<usize>>,
    /// What was born before this came from the parent process.
    pub forked_at: u32,
}

/// A copy of the program in which nothing runs.
pub trait Process {
    fn code(&self) -> &dyn Code;
    /// The words of an aligned range, up to the first that cannot be read.
    fn words(&self, range: Range<usize>) -> &[usize];
    /// Lowest first.
    fn for_each_allocation(&self, visit: &mut dyn FnMut(Allocation));
    /// The class that the program sees in an object with this `isa`, which may be any word.
    fn visible_class(&self, isa: usize) -> Option<usize>;
    /// Of a result of [`Self::visible_class`].
    fn describe(&self, class: usize) -> Option<Class>;
    fn associations(&self) -> Vec<Association>;
    /// Empty unless it is being recorded.
    fn history(&self, address: usize) -> Vec<crate::history::Entry>;
}
