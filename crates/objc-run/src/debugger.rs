//! `--debugger`: a gdb or an lldb that has the runtime's scripts and is ready to run the program.
//!
//! The program's variables preload libraries, so neither the debugger nor its shell may get them.

use crate::{FAILED, Failure, NOT_FOUND, library_folder};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

/// One word in double quotes, for a reader to which `special` are special there.
fn quoted(text: impl AsRef<OsStr>, special: &[u8]) -> OsString {
    let escaped = text.as_ref().as_bytes().iter().flat_map(|&byte| {
        let backslash = special.contains(&byte).then_some(b'\\');
        backslash.into_iter().chain([byte])
    });
    OsString::from_vec([b'"'].into_iter().chain(escaped).chain([b'"']).collect())
}

fn shell_word(text: impl AsRef<OsStr>) -> OsString {
    quoted(text, b"\"\\`$")
}

fn lldb_word(text: impl AsRef<OsStr>) -> OsString {
    quoted(text, b"\"\\`")
}

fn joined(parts: &[&dyn AsRef<OsStr>]) -> OsString {
    parts.iter().map(|part| part.as_ref()).collect()
}

/// `NAME=VALUE` for each variable that `program` sets.
fn assignments(program: &Command) -> impl Iterator<Item = OsString> {
    program.get_envs().filter_map(|(name, value)| Some(joined(&[&name, &"=", &value?])))
}

fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(&name)).find(|file| file.is_file())
}

/// Finds the program as `exec` would. A debugger prefers the current folder, and starts without a program.
fn locate(name: &OsStr) -> Result<PathBuf, Failure> {
    let file = if name.as_bytes().contains(&b'/') { Some(PathBuf::from(name)) } else { on_path(name) };
    let missing = || Failure(NOT_FOUND, format!("cannot debug {}: there is no such program", name.display()));
    file.filter(|file| file.is_file()).ok_or_else(missing)
}

fn prepare_gdb(gdb: &mut Command, program: &Command, file: &Path, scripts: &Path) {
    // `env` would take a program whose path has `=` in it for one more variable.
    let exports: OsString = assignments(program).map(|each| joined(&[&"export ", &shell_word(each), &"; "])).collect();
    let wrapper = shell_word(joined(&[&exports, &"exec \"$0\" \"$@\""]));
    let script = scripts.join("objc_gdb.py");
    gdb.arg("-iex").arg(joined(&[&"source ", &script]));
    // gdb finds the same script beside the library, and would warn that it may not load it.
    gdb.arg("-iex").arg(joined(&[&"add-auto-load-safe-path ", &script]));
    gdb.arg("-iex").arg(joined(&[&"set exec-wrapper /bin/sh -c ", &wrapper]));
    gdb.arg("--args").arg(file).args(program.get_args());
}

fn prepare_lldb(lldb: &mut Command, program: &Command, file: &Path, scripts: &Path) {
    let append = |setting: &str, value: &OsStr| joined(&[&"settings append ", &setting, &" ", &lldb_word(value)]);
    let mut commands = vec![joined(&[&"command script import ", &lldb_word(scripts.join("objc_lldb.py"))])];
    commands.extend(assignments(program).map(|each| append("target.env-vars", &each)));
    // On lldb's command line, backquotes in an argument would be evaluated.
    commands.extend(program.get_args().map(|each| append("target.run-args", each)));
    // These two would go through a shell.
    for alias in ["r", "run"] {
        commands.push(format!("command unalias {alias}").into());
        commands.push(format!("command alias {alias} process launch --").into());
    }
    lldb.arg("--source-quietly");
    for command in commands {
        lldb.arg("--one-line-before-file").arg(command);
    }
    lldb.arg("--").arg(file);
}

/// `choice` is a debugger's name or path, and any options for it.
pub fn around(program: &Command, choice: &str) -> Result<Command, Failure> {
    let mut words = choice.split_whitespace();
    let name = words.next().unwrap_or_default();
    let is = |kind| name.rsplit('/').next().is_some_and(|file| file.contains(kind));
    let prepare = match () {
        () if is("lldb") => prepare_lldb,
        () if is("gdb") => prepare_gdb,
        () => return Err(Failure(FAILED, format!("--debugger takes gdb or lldb, not '{choice}'"))),
    };
    let scripts = library_folder()?.with_file_name("share/libobjc-rs");
    if !scripts.join("objc_debug").is_dir() {
        return Err(Failure(FAILED, format!("the debugger scripts are missing from {}", scripts.display())));
    }
    // Debian's packages have names such as lldb-19.
    let numbered = || (14..50).rev().find_map(|version| on_path(format!("{name}-{version}")));
    let mut debugger = Command::new(on_path(name).or_else(numbered).unwrap_or_else(|| name.into()));
    prepare(debugger.args(words), program, &locate(program.get_program())?, &scripts);
    Ok(debugger)
}
