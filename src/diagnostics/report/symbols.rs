//! Turns return addresses into the names of functions and methods.

use super::json::{Json, object};
use super::{defer_cancellation, source_lines};
use crate::diagnostics::{for_each_class, stack};
use crate::model::Runtime;
use crate::sys::image::{Image, NO_IMAGE};
use crate::sys::{Map, Text};
use elf::{ElfBytes, abi::STT_FUNC, endian::NativeEndian};
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

const MOST_FRAMES: usize = 10;

struct Frame {
    function: Option<String>,
    /// A file and a line.
    source: Option<(String, usize)>,
    image: String,
    /// What `addr2line` takes.
    offset: usize,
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
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub struct Stack(Vec<Rc<Frame>>);

impl Stack {
    #[cold]
    pub fn text(&self, indent: usize, heading: &str) -> String {
        let mut text = format!("{:indent$}{heading} at:\n", "");
        for frame in &self.0 {
            text += &format!("{:indent$}  {} ({})\n", "", frame.function.as_deref().unwrap_or("?"), frame.place());
        }
        text
    }

    #[cold]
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
}

/// A function in an image's symbol table.
struct Symbol {
    start: usize,
    size: usize,
    name: CString,
}

/// Remembers what it has read, for the length of one report.
#[derive(Default)]
pub struct Symbols {
    /// By the bias of each image that has been read.
    tables: Vec<(usize, Vec<Symbol>)>,
    frames: Map<usize, Vec<Rc<Frame>>>,
}

#[cold]
fn read_functions(image: &Image) -> Option<Vec<Symbol>> {
    // The program's own path may be relative to a directory that it has left.
    let path = if image.is_executable { b"/proc/self/exe" } else { image.path.bytes() };
    let contents = std::fs::read(OsStr::from_bytes(path)).ok()?;
    let file = ElfBytes::<NativeEndian>::minimal_parse(&contents).ok()?;
    let (table, names) = file.symbol_table().ok()?.or_else(|| file.dynamic_symbol_table().ok()?)?;
    let functions = table.iter().filter(|symbol| symbol.st_symtype() == STT_FUNC).filter_map(|symbol| {
        let name = CString::new(names.get_raw(symbol.st_name as usize).ok()?).ok()?;
        Some(Symbol { start: symbol.st_value as usize, size: symbol.st_size as usize, name })
    });
    Some(functions.collect())
}

/// A method's symbol is ambiguous, and stripping removes it.
fn method_at(address: usize) -> Option<String> {
    let (start, mut name) = (stack::function_at(address), None);
    for_each_class(&mut Runtime::lock(), &mut |runtime, class| {
        if let Some(method) = class.state(runtime).methods.iter().find(|method| method.imp().as_ptr().addr() == start) {
            name.get_or_insert_with(|| format!("{}[{class} {}]", class.sign(), method.name));
        }
    });
    name
}

fn is_rust(symbol: &[u8]) -> bool {
    symbol.starts_with(b"_R")
        || (symbol.starts_with(b"_ZN") && symbol.last_chunk::<20>().is_some_and(|end| end.starts_with(b"17h")))
}

impl Symbols {
    fn symbol_at(&mut self, image: &Image, offset: usize) -> Option<Text<'_>> {
        let index = self.tables.iter().position(|&(bias, _)| bias == image.bias).unwrap_or_else(|| {
            self.tables.push((image.bias, read_functions(image).unwrap_or_default()));
            self.tables.len() - 1
        });
        let symbol = self.tables[index].1.iter().find(|symbol| offset.wrapping_sub(symbol.start) < symbol.size)?;
        Some(Text::new(&symbol.name))
    }

    #[cold]
    fn describe(&mut self, address: usize) -> Vec<Rc<Frame>> {
        let (_guard, image) = (defer_cancellation(), Image::at(address));
        let path = image.as_ref().map_or(NO_IMAGE, |image| image.path).to_string();
        let offset = address - image.as_ref().map_or(0, |image| image.bias);
        let symbol = image.as_ref().and_then(|image| self.symbol_at(image, offset));
        let is_ours = file_name(&path).starts_with("libobjc")
            || image.is_some_and(|image| image.contains((method_at as *const ()).addr()));
        let is_unhelpful = symbol.is_none_or(|symbol| is_rust(symbol.bytes()));
        let is_internal = is_ours && is_unhelpful || symbol.is_some_and(|it| it.bytes() == b"objc_messenger_miss");
        let is_method = symbol.is_none_or(|symbol| matches!(symbol.bytes(), [b'_', b'i' | b'c', b'_', ..]));
        let function = is_method.then(|| method_at(address)).flatten().or_else(|| symbol.map(source_lines::demangled));

        let frame = |function, source| Rc::new(Frame { function, source, image: path.clone(), offset, is_internal });
        let mut lines = if is_internal { Vec::new() } else { source_lines::at(address) };
        let own = frame(function, lines.pop().map(|line| (line.file, line.number)));
        lines.into_iter().map(|line| frame(line.function, Some((line.file, line.number)))).chain([own]).collect()
    }

    fn frames_at(&mut self, address: usize) -> &[Rc<Frame>] {
        if !self.frames.contains_key(&address) {
            let frames = self.describe(address);
            self.frames.insert(address, frames);
        }
        &self.frames[&address]
    }

    #[cold]
    pub fn stack(&mut self, return_addresses: &[usize]) -> Stack {
        let mut frames: Vec<Rc<Frame>> = Vec::new();
        for &address in return_addresses {
            frames.extend(self.frames_at(address - 1).iter().filter(|frame| !frame.is_internal).cloned());
            if frames.len() >= MOST_FRAMES || frames.last().is_some_and(|last| last.function.as_deref() == Some("main"))
            {
                break;
            }
        }
        Stack(frames)
    }

    /// Where the function that begins at `code` is written, or else its name.
    #[cold]
    pub fn place_of(&mut self, code: usize) -> String {
        let frame = self.frames_at(code).last().expect("an address has a frame");
        match (&frame.source, &frame.function) {
            (Some((file, line)), _) => format!("{}:{line}", file_name(file)),
            (None, Some(function)) => function.clone(),
            (None, None) => frame.place(),
        }
    }
}
