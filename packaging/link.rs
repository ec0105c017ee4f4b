//! How both libraries are linked. Each one's `build.rs` includes this file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub const RUNTIME_SONAME: &str = "libobjc.so.4.6";

pub fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into()
}

/// Where cargo puts the libraries, such as `target/release`.
pub fn products_dir() -> PathBuf {
    out_dir().ancestors().nth(3).expect("OUT_DIR is PROFILE/build/PACKAGE/out").into()
}

pub fn link_with(argument: &str) {
    println!("cargo::rustc-cdylib-link-arg={argument}");
}

/// Gives `file`, which cargo is about to build, its soname and the exports listed in `exports`.
pub fn shared_library(file: &str, soname: &str, exports: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", exports.display());
    // rustc's own version script leaves out what is defined in assembly.
    let names: String = fs::read_to_string(exports)?.lines().map(|name| format!("  \"{name}\";\n")).collect();
    let script = out_dir().join("exports.map");
    fs::write(&script, format!("{{\nglobal:\n{names}}};\n"))?;
    link_with(&format!("-Wl,--version-script={}", script.display()));
    use_lld()?;
    // No -Bsymbolic: a non-PIE program copies exported variables, and must share them with us.
    // nodelete: threads run our destructors, and classes point into the library, after any dlclose.
    link_with(&format!("-Wl,-soname,{soname},-z,nodelete,--icf=safe,--build-id=sha1"));

    // Distributions pass their own hardening flags this way.
    println!("cargo::rerun-if-env-changed=LDFLAGS");
    env::var("LDFLAGS").unwrap_or_default().split_whitespace().for_each(link_with);

    // A program that is linked in place asks for the library by its soname.
    match std::os::unix::fs::symlink(file, products_dir().join(soname)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// GNU ld refuses a second version script. rustup's toolchains come with lld, and others may not.
fn use_lld() -> io::Result<()> {
    let sysroot =
        Command::new(env::var_os("RUSTC").expect("cargo sets RUSTC")).args(["--print", "sysroot"]).output()?;
    let host = env::var("HOST").expect("cargo sets HOST");
    let in_toolchain = format!("{}/lib/rustlib/{host}/bin/gcc-ld", String::from_utf8_lossy(&sysroot.stdout).trim());
    let on_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let from_debian = (14..40).rev().map(|version| format!("/usr/lib/llvm-{version}/bin").into());
    let mut folders = [PathBuf::from(in_toolchain)].into_iter().chain(on_path).chain(from_debian);
    let Some(folder) = folders.find(|folder| folder.join("ld.lld").exists()) else {
        return Err(io::Error::other("linking needs lld, which this Rust toolchain lacks: put ld.lld on PATH"));
    };
    link_with(&format!("-B{}", folder.display()));
    link_with("-fuse-ld=lld");
    Ok(())
}
