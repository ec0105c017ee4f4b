//! Sets the environment that puts a program on this runtime, with diagnostics, and becomes that
//! program. So its process id, output, signals and exit status are the program's own.

mod arguments;
mod debugger;
mod request;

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
fn choose_runtime(command: &mut Command, has_diagnostics: bool) -> Result<(), Failure> {
    let folder = library_folder()?;
    let (library, name) = (folder.join("libobjc.so.4.6"), folder.to_string_lossy());
    if !library.exists() {
        return Err(Failure(FAILED, format!("the runtime is missing: there is no {}", library.display())));
    }
    if name.contains([':', ';']) {
        return Err(Failure(FAILED, format!("the dynamic loader cannot use {name}, which has ':' or ';' in it")));
    }
    let (helpers, has_space) = (folder.join("libobjc-rs"), name.contains(' '));
    // The loader splits LD_PRELOAD at spaces too, but can search for a name. GCC's finds the runtime.
    let runtime = if has_space { "libobjc.so.4".into() } else { library.into() };
    // This one hides the runtime's signal handler from the program.
    let analysis = Some(helpers.join("analysis.so")).filter(|file| has_diagnostics && file.exists());
    let analysis = analysis.map(|file| if has_space { "analysis.so".into() } else { file.into() });
    // A sanitizer's library has to stay first.
    command.env("LD_PRELOAD", list([std::env::var_os("LD_PRELOAD"), Some(runtime), analysis]));
    let links = ["gcc", "objfw", "blocks"].map(|runtime| Some(helpers.join(runtime).into()));
    let links = links.into_iter().chain([has_space.then(|| helpers.into())]);
    command.env("LD_LIBRARY_PATH", list(links.chain([std::env::var_os("LD_LIBRARY_PATH")])));
    Ok(())
}

/// The runtime appends, and the program's children may start in other directories.
fn start_afresh(file: &mut PathBuf) -> Result<(), Failure> {
    let absolute = File::create(&*file).and_then(|_| std::path::absolute(&*file));
    *file = absolute.map_err(|error| Failure(FAILED, format!("cannot write to {}: {error}", file.display())))?;
    Ok(())
}

/// A mistake in it is found now, rather than by the program.
fn check_suppressions(file: &mut PathBuf) -> Result<(), Failure> {
    objc_report::suppressions::read(file).map_err(|error| Failure(FAILED, error))?;
    *file = std::path::absolute(&*file).map_err(|error| Failure(FAILED, format!("{}: {error}", file.display())))?;
    Ok(())
}

fn run(arguments: &Arguments) -> Result<Infallible, Failure> {
    let mut command = Command::new(&arguments.command[0]);
    command.args(&arguments.command[1..]);
    choose_runtime(&mut command, arguments.switches().is_some())?;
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

fn obey(mut arguments: Arguments) -> Result<ExitCode, Failure> {
    arguments.suppress.iter_mut().try_for_each(check_suppressions)?;
    arguments.output.iter_mut().chain(&mut arguments.graph).try_for_each(start_afresh)?;
    match arguments.report {
        Some(process) => request::ask(process, &arguments),
        None => match run(&arguments)? {},
    }
}

fn main() -> ExitCode {
    obey(Arguments::parse()).unwrap_or_else(|Failure(status, message)| {
        eprintln!("objc-run: {message}");
        ExitCode::from(status)
    })
}
