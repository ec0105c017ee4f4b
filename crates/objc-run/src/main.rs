//! Sets the environment that puts a program on this runtime, with diagnostics, and becomes that
//! program. So its process id, output, signals and exit status are the program's own.

mod arguments;
mod debugger;

use arguments::Arguments;
use clap::Parser;
use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// The statuses that `env` uses.
const FAILED: u8 = 125;
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

struct Failure(u8, String);

/// Rust ignores SIGPIPE before `main` and restores the default for a new program, which should get
/// what this one was given.
static GIVEN_SIGPIPE: AtomicUsize = AtomicUsize::new(libc::SIG_DFL);

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn note_sigpipe() {
        // SAFETY: ignoring a signal runs no code.
        GIVEN_SIGPIPE.store(unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) }, Relaxed);
    }
    note_sigpipe
};

/// Found from this program's own place, so that the prefix can be moved.
fn library_folder() -> Result<PathBuf, Failure> {
    let own = std::env::current_exe().map_err(|error| Failure(FAILED, format!("cannot find itself: {error}")))?;
    Ok(own.ancestors().nth(2).unwrap_or(&own).join("lib"))
}

/// A list for the dynamic loader, of those entries that are not empty.
fn list(entries: impl IntoIterator<Item = Option<OsString>>) -> OsString {
    entries.into_iter().flatten().filter(|entry| !entry.is_empty()).collect::<Vec<_>>().join(OsStr::new(":"))
}

/// Preloading outranks a program's own search path, and the folders keep other runtimes from loading.
fn choose_runtime(command: &mut Command) -> Result<(), Failure> {
    let folder = library_folder()?;
    let (library, name) = (folder.join("libobjc.so.4.6"), folder.to_string_lossy());
    if !library.exists() {
        return Err(Failure(FAILED, format!("the runtime is missing: there is no {}", library.display())));
    }
    if name.contains([':', ';']) {
        return Err(Failure(FAILED, format!("the dynamic loader cannot use {name}, which has ':' or ';' in it")));
    }
    // The loader splits LD_PRELOAD at spaces too, but can find the library by GCC's name for it.
    let preloaded = if name.contains(' ') { "libobjc.so.4".into() } else { library.into() };
    // A sanitizer's library has to stay first.
    command.env("LD_PRELOAD", list([std::env::var_os("LD_PRELOAD"), Some(preloaded)]));
    let links = ["gcc", "objfw", "blocks"].map(|runtime| Some(folder.join("libobjc-rs").join(runtime).into()));
    command.env("LD_LIBRARY_PATH", list(links.into_iter().chain([std::env::var_os("LD_LIBRARY_PATH")])));
    Ok(())
}

/// The runtime appends, and the program's children may start in other directories.
fn start_afresh(file: &mut PathBuf) -> Result<(), Failure> {
    let absolute = File::create(&*file).and_then(|_| std::path::absolute(&*file));
    *file = absolute.map_err(|error| Failure(FAILED, format!("cannot write to {}: {error}", file.display())))?;
    Ok(())
}

fn run(mut arguments: Arguments) -> Result<Infallible, Failure> {
    let mut command = Command::new(&arguments.command[0]);
    command.args(&arguments.command[1..]);
    choose_runtime(&mut command)?;
    arguments.output.iter_mut().chain(&mut arguments.graph).try_for_each(start_afresh)?;
    if let Some(switches) = arguments.switches() {
        command.env("OBJC_DIAGNOSTICS", switches);
    }
    if let Some(choice) = &arguments.debugger {
        command = debugger::around(&command, choice)?;
    }
    // SAFETY: `signal` may be called just before `exec`, and gets a disposition that it returned.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGPIPE, GIVEN_SIGPIPE.load(Relaxed));
            Ok(())
        });
    }
    let error = command.exec();
    let status = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN };
    Err(Failure(status, format!("cannot run {}: {error}", command.get_program().display())))
}

fn main() -> ExitCode {
    let Err(Failure(status, message)) = run(Arguments::parse());
    eprintln!("objc-run: {message}");
    ExitCode::from(status)
}
