//! Sets up the link of `libobjc.so`, and builds the start-up objects that go into users' images.

#[path = "packaging/inline/build.rs"]
mod inline;
#[path = "packaging/link.rs"]
mod link;

use std::{fs, io};

fn main() -> io::Result<()> {
    link::shared_library("libobjc.so", link::RUNTIME_SONAME, "packaging/exports/libobjc.txt".as_ref())?;
    link::link_with("-Wl,-z,defs");
    inline::build(&link::out_dir(), &link::products_dir().join("inline.o"))?;

    println!("cargo::rerun-if-changed=packaging/startup");
    println!("cargo::rerun-if-changed=include");
    let names = ["apple-start", "foundation-start"];
    let objects = cc::Build::new()
        .files(names.map(|name| format!("packaging/startup/{name}.c")))
        .include("include")
        .debug(false)
        .warnings_into_errors(true)
        // A linker marks an image for control-flow protection only if each of its objects is marked.
        .flag_if_supported("-fcf-protection=full")
        .flag_if_supported("-mbranch-protection=standard")
        .compile_intermediates();
    for (name, object) in names.into_iter().zip(objects) {
        fs::copy(object, link::products_dir().join(format!("{name}.o")))?;
    }
    Ok(())
}
