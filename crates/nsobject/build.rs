//! Sets up the link of `libobjc_nsobject.so`.

#[path = "../../packaging/link.rs"]
mod link;

use std::io;

fn main() -> io::Result<()> {
    let exports = "../../packaging/exports/libobjc-nsobject.txt";
    link::shared_library("libobjc_nsobject.so", "libobjc-nsobject.so.1", exports.as_ref())?;

    // Cargo cannot link one shared library with another. An empty one with the runtime's soname
    // makes the same record, and the dynamic loader binds the names.
    let stand_in = link::out_dir().join("runtime.so");
    let mut compiler = cc::Build::new().get_compiler().to_command();
    compiler.args(["-shared", "-nostdlib", "-xc", "/dev/null", &format!("-Wl,-soname,{}", link::RUNTIME_SONAME), "-o"]);
    if !compiler.arg(&stand_in).status()?.success() {
        return Err(io::Error::other(format!("{compiler:?} failed")));
    }
    link::link_with("-Wl,--no-as-needed,-rpath,$ORIGIN");
    link::link_with(&stand_in.to_string_lossy());
    Ok(())
}
