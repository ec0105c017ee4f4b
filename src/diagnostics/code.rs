//! Tells reports about the program's code.

use super::sites::List;
use super::{for_each_class, source_lines, stack};
use crate::model::Runtime;
use crate::sys::Text;
use crate::sys::image::Image;
use objc_report::process::{self, Code, Line};
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;

/// A thread that was stopped in the dynamic loader or in `malloc` makes that unusable.
#[derive(Clone, Copy)]
pub struct ProgramCode {
    pub has_loader: bool,
    pub has_malloc: bool,
}

impl ProgramCode {
    pub const IN_FULL: Self = Self { has_loader: true, has_malloc: true };
}

impl Code for ProgramCode {
    fn list(&self, number: u32) -> &[usize] {
        List::numbered(number).words()
    }

    fn image_at(&self, address: usize) -> Option<process::Image> {
        let image = self.has_loader.then(|| Image::at(address))??;
        Some(process::Image {
            path: OsStr::from_bytes(image.path.bytes()).into(),
            bias: image.bias,
            is_executable: image.is_executable,
            holds_runtime: image.contains((for_each_class as *const ()).addr()),
        })
    }

    fn method_at(&self, address: usize) -> Option<String> {
        let (start, mut name) = (self.has_loader.then(|| stack::function_at(address))?, None);
        for_each_class(&mut Runtime::lock(), &mut |runtime, class| {
            if let Some(method) = class.state(runtime).methods.iter().find(|it| it.imp().as_ptr().addr() == start) {
                name.get_or_insert_with(|| format!("{}[{class} {}]", class.sign(), method.name));
            }
        });
        name
    }

    fn lines_at(&self, address: usize) -> Vec<Line> {
        if self.has_loader && self.has_malloc { source_lines::at(address) } else { Vec::new() }
    }

    fn demangled(&self, symbol: &CStr) -> String {
        if self.has_malloc { source_lines::demangled(Text::new(symbol)) } else { Text::new(symbol).to_string() }
    }
}
