//! Builds the object of inline fast paths. The runtime's `build.rs` includes this file.

use std::path::Path;
use std::{env, fs, io};

macro_rules! layout {
    ($($name:ident = $number:literal => $actual:expr,)*) => {
        const LAYOUT: &[(&str, i64)] = &[$((stringify!($name), $number)),*];
    };
}

include!("layout.rs");

pub fn build(scratch: &Path, object: &Path) -> io::Result<()> {
    // The capital letter has the preprocessor remove the comments.
    let source = scratch.join("inline.S");
    fs::write(&source, assembly()?)?;
    let built = cc::Build::new().file(source).debug(false).warnings_into_errors(true).compile_intermediates();
    fs::copy(&built[0], object).map(drop)
}

/// Each `{name}` gets its number, as it does in the library's `global_asm!`.
fn assembly() -> io::Result<String> {
    let cpu = format!("src/arch/{}", env::var("CARGO_CFG_TARGET_ARCH").expect("cargo names the CPU"));
    let mut text = String::new();
    for file in [format!("{cpu}/probe.s"), "packaging/inline/links.s".to_owned(), format!("{cpu}/inline.s")] {
        println!("cargo::rerun-if-changed={file}");
        text += &fs::read_to_string(&file).map_err(|error| io::Error::other(format!("{file}: {error}")))?;
    }
    let numbers: Vec<_> = LAYOUT.iter().map(|(_, number)| number.to_string()).collect();
    for ((name, _), number) in LAYOUT.iter().zip(&numbers) {
        text = text.replace(&format!("{{{name}}}"), number);
    }
    Ok(text.replace("{layout}", &numbers.join(", ")).replace("{layout_length}", &numbers.len().to_string()))
}
