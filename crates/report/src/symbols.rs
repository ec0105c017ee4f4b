//! Turns addresses into the names of functions, methods and variables.

use crate::json::{Json, object};
use crate::pattern::matches_whole;
use crate::process::{Code, Image};
use crate::{Map, gnustep, sort_pairs};
use elf::abi::{STT_FUNC, STT_OBJECT};
use elf::{ElfBytes, endian::NativeEndian};
use std::ffi::{CStr, CString};
use std::rc::Rc;

const MOST_FRAMES: usize = 16;
/// These allocate or count for whoever calls them.
const GO_BETWEENS: [&str; 6] =
    ["+[* alloc]", "+[* allocWithZone:]", "+[* new]", "-[* retain]", "-[* release]", "-[* autorelease]"];
const POOL_DRAINERS: [&str; 2] = ["objc_autoreleasePoolPop", gnustep::POOL_DRAINER];

#[derive(Clone)]
struct Frame {
    function: Option<String>,
    /// A file and a line.
    source: Option<(String, usize)>,
    image: String,
    /// What `addr2line` takes.
    offset: usize,
    is_in_executable: bool,
    is_in_runtime: bool,
    /// The runtime's inner workings, which say nothing about the program.
    is_internal: bool,
}

impl Frame {
    fn place(&self) -> String {
        match &self.source {
            // The optimiser leaves some instructions with no line.
            Some((file, 0)) => file.clone(),
            Some((file, line)) => format!("{file}:{line}"),
            None => format!("{}+{:#x}", file_name(&self.image), self.offset),
        }
    }

    fn name(&self) -> &str {
        self.function.as_deref().unwrap_or_default()
    }

    fn text(&self) -> String {
        format!("{} ({})", self.function.as_deref().unwrap_or("?"), self.place())
    }

    fn is_go_between(&self) -> bool {
        self.is_in_runtime
            || GO_BETWEENS.iter().chain(&gnustep::GO_BETWEENS).any(|pattern| matches_whole(pattern, self.name()))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Innermost first.
pub struct Stack(Vec<Rc<Frame>>);

impl Stack {
    pub fn text(&self, indent: usize, heading: &str) -> String {
        let mut text = format!("{:indent$}{heading} at:\n", "");
        for frame in &self.0 {
            text += &format!("{:indent$}  {}\n", "", frame.text());
        }
        text
    }

    pub fn json(&self) -> Json {
        let describe = |frame: &Rc<Frame>| {
            object! {
                "function": frame.function.as_deref().map_or(Json::Null, Json::from),
                "file": frame.source.as_ref().map_or(Json::Null, |source| source.0.as_str().into()),
                "line": frame.source.as_ref().map_or(Json::Null, |source| source.1.into()),
                "image": &*frame.image,
                "offset": frame.offset,
            }
        };
        Json::List(self.0.iter().map(describe).collect())
    }

    /// Of each frame's function, which may be empty, and of its image.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|frame| [frame.name(), file_name(&frame.image)])
    }

    fn without_go_betweens(&self) -> impl Iterator<Item = &Rc<Frame>> {
        self.0.iter().filter(|frame| !frame.is_go_between())
    }

    /// The functions that asked for an allocation, a retain or a release.
    pub fn callers(&self) -> impl Iterator<Item = &str> {
        self.without_go_betweens().map(|frame| frame.name())
    }

    /// The path of the first caller's image, unless that is the executable.
    pub fn acting_library(&self) -> Option<&str> {
        self.without_go_betweens().next().filter(|frame| !frame.is_in_executable).map(|frame| &*frame.image)
    }

    pub fn first_caller(&self) -> String {
        self.without_go_betweens().next().map(|frame| frame.text()).unwrap_or_default()
    }

    /// The function that the user knows best.
    pub fn culprit(&self) -> Option<&str> {
        let named = || self.without_go_betweens().filter(|frame| frame.function.is_some());
        let own = named().find(|frame| frame.is_in_executable && frame.name() != "_start");
        own.or_else(|| named().next()).map(|frame| frame.name())
    }

    /// For the stack of a release.
    pub fn is_pool_draining(&self) -> bool {
        let is_drainer = |frame: &Frame| POOL_DRAINERS.contains(&frame.name());
        self.0.iter().find(|frame| is_drainer(frame) || !frame.is_go_between()).is_some_and(|frame| is_drainer(frame))
    }
}

/// An entry in an image's symbol table.
struct Symbol {
    start: usize,
    size: usize,
    name: CString,
}

/// Remembers what it has read, for the length of one report.
pub struct Symbols<'a> {
    code: &'a dyn Code,
    /// By the bias of each image that has been read.
    tables: Vec<(usize, Vec<Symbol>)>,
    /// For each address, an index into `frames`.
    described: Map<usize, usize>,
    frames: Vec<Vec<Rc<Frame>>>,
}

/// Lowest first.
fn read_symbols(image: &Image) -> Option<Vec<Symbol>> {
    // The program's own path may be relative to a directory that it has left.
    let own = image.is_executable.then(|| std::fs::read("/proc/self/exe").ok()).flatten();
    let contents = own.or_else(|| std::fs::read(&image.path).ok())?;
    let file = ElfBytes::<NativeEndian>::minimal_parse(&contents).ok()?;
    let (table, names) = file.symbol_table().ok()?.or_else(|| file.dynamic_symbol_table().ok()?)?;
    let wanted =
        table.iter().enumerate().filter(|(_, it)| it.st_size != 0 && [STT_FUNC, STT_OBJECT].contains(&it.st_symtype()));
    // Of several names for one address, the table's first is the last here.
    let mut order: Vec<_> = wanted.map(|(index, symbol)| (symbol.st_value as usize, !index)).collect();
    sort_pairs(&mut order);
    let symbols = order.into_iter().filter_map(|(_, index)| {
        let symbol = table.get(!index).ok()?;
        let name = CString::new(names.get_raw(symbol.st_name as usize).ok()?).ok()?;
        Some(Symbol { start: symbol.st_value as usize, size: symbol.st_size as usize, name })
    });
    Some(symbols.collect())
}

fn is_rust(symbol: &[u8]) -> bool {
    symbol.starts_with(b"_R")
        || (symbol.starts_with(b"_ZN") && symbol.last_chunk::<20>().is_some_and(|end| end.starts_with(b"17h")))
}

impl<'a> Symbols<'a> {
    pub fn new(code: &'a dyn Code) -> Self {
        Self { code, tables: Vec::new(), described: Map::default(), frames: Vec::new() }
    }

    fn symbol_at(&mut self, image: &Image, offset: usize) -> Option<&CStr> {
        let index = self.tables.iter().position(|&(bias, _)| bias == image.bias).unwrap_or_else(|| {
            self.tables.push((image.bias, read_symbols(image).unwrap_or_default()));
            self.tables.len() - 1
        });
        let table = &self.tables[index].1;
        let nearest = table[..table.partition_point(|symbol| symbol.start <= offset)].last();
        nearest.filter(|symbol| offset - symbol.start < symbol.size).map(|symbol| &*symbol.name)
    }

    fn describe(&mut self, address: usize) -> Vec<Rc<Frame>> {
        let (code, image) = (self.code, self.code.image_at(address));
        let path = image.as_ref().map_or("memory allocated at run time".into(), |it| it.path.display().to_string());
        let offset = address - image.as_ref().map_or(0, |image| image.bias);
        let symbol = image.as_ref().and_then(|image| self.symbol_at(image, offset));
        let is_in_executable = image.as_ref().is_some_and(|image| image.is_executable);
        let is_ours = file_name(&path).starts_with("libobjc") || image.is_some_and(|image| image.holds_runtime);
        let is_unhelpful = symbol.is_none_or(|symbol| is_rust(symbol.to_bytes()));
        let is_internal = is_ours && is_unhelpful || symbol == Some(c"objc_messenger_miss");
        // A method's symbol is ambiguous, and stripping removes it.
        let is_method = symbol.is_none_or(|symbol| matches!(symbol.to_bytes(), [b'_', b'i' | b'c', b'_', ..]));
        let function = is_method.then(|| code.method_at(address)).flatten().or_else(|| Some(code.demangled(symbol?)));
        let is_entry_point =
            |name: &str| ["objc_", "_objc_", "class_", "_Block_"].iter().any(|it| name.starts_with(it));
        let is_in_runtime = is_ours && (!is_in_executable || function.as_deref().is_some_and(is_entry_point));

        let mut lines = if is_internal || is_in_runtime { Vec::new() } else { code.lines_at(address) };
        let source = lines.pop().map(|line| (line.file, line.number));
        let own = Frame { function, source, image: path, offset, is_in_executable, is_in_runtime, is_internal };
        let mut frames = Vec::new();
        for line in lines {
            frames.push(Rc::new(Frame {
                function: line.function,
                source: Some((line.file, line.number)),
                ..own.clone()
            }));
        }
        frames.push(Rc::new(own));
        frames
    }

    fn frames_at(&mut self, address: usize) -> &[Rc<Frame>] {
        let index = *self.described.entry(address).or_insert(self.frames.len());
        if index == self.frames.len() {
            let frames = self.describe(address);
            self.frames.push(frames);
        }
        &self.frames[index]
    }

    pub fn stack(&mut self, list: u32) -> Stack {
        let (code, mut frames) = (self.code, Vec::<Rc<Frame>>::new());
        for &address in code.list(list) {
            frames.extend(self.frames_at(address - 1).iter().filter(|frame| !frame.is_internal).cloned());
            if frames.len() >= MOST_FRAMES || frames.last().is_some_and(|last| last.name() == "main") {
                break;
            }
        }
        Stack(frames)
    }

    /// Where the function that begins at `code` is written, or else its name.
    pub fn place_of(&mut self, code: usize) -> String {
        let frame = self.frames_at(code).last().expect("an address has a frame");
        match (&frame.source, &frame.function) {
            (Some((file, line)), _) => format!("{}:{line}", file_name(file)),
            (None, Some(function)) => function.clone(),
            (None, None) => frame.place(),
        }
    }

    /// Such as "cache (app)". None outside every image.
    pub fn variable_at(&mut self, address: usize) -> Option<String> {
        let (code, image) = (self.code, self.code.image_at(address)?);
        let (path, offset) = (image.path.display().to_string(), address - image.bias);
        Some(match self.symbol_at(&image, offset) {
            Some(symbol) => format!("{} ({})", code.demangled(symbol), file_name(&path)),
            None => format!("at {}+{offset:#x}", file_name(&path)),
        })
    }
}
