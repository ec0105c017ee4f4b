//! The command line, and the value of `OBJC_DIAGNOSTICS` that it stands for.

use clap::Parser;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  objc-run --leaks --graph cycles.dot ./app     find retain cycles, and draw them
  objc-run --zombies --check ./app              catch uses of freed objects, and other mistakes
  objc-run --trace '-[View *]' ./app            print each message sent to a View
  objc-run --stats lsar archive.zip             count the messages of an installed program
  objc-run --zombies --debugger gdb ./app       stop in gdb at a use of a freed object
  objc-run --leaks --quiet --error-exitcode 1 ./tests
                                                fail a CI job that has a cycle

Without objc-run, set OBJC_DIAGNOSTICS=leaks,graph=cycles.dot and so on.";

/// Starts an Objective-C program on libobjc-rs, whichever runtime it was linked with, and reports
/// its mistakes.
#[derive(Parser)]
#[command(version, override_usage = "objc-run [OPTIONS] [--] PROGRAM [ARGS]...", after_help = EXAMPLES)]
pub struct Arguments {
    /// At exit, list live objects and retain cycles
    #[arg(long)]
    leaks: bool,
    /// Write the cycles for Graphviz; implies --leaks
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,
    /// Stop at a message, retain or release to a freed object
    #[arg(long)]
    zombies: bool,
    /// Report kept stack blocks, misused pools, wrong types and unanswered messages
    #[arg(long)]
    check: bool,
    /// Print each send whose -[Class selector] holds PATTERN; * is any text
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    trace: Vec<String>,
    /// At exit, list the most sent messages and most allocated classes
    #[arg(long)]
    stats: bool,
    /// Leave out the live objects and the summary
    #[arg(long)]
    quiet: bool,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// Write reports here, not to standard error
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Exit with N after a cycle, a zombie or a finding of --check
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    error_exitcode: Option<u8>,
    /// Start gdb or lldb on the program, with the Objective-C commands
    #[arg(long, value_name = "gdb|lldb")]
    pub debugger: Option<String>,
    /// The program, and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

fn with_value(name: &str, value: impl AsRef<OsStr>) -> Vec<u8> {
    let escaped = value.as_ref().as_bytes().iter().flat_map(|&byte| {
        let backslash = matches!(byte, b',' | b'\\').then_some(b'\\');
        backslash.into_iter().chain([byte])
    });
    name.bytes().chain([b'=']).chain(escaped).collect()
}

impl Arguments {
    /// None if no option was given.
    pub fn switches(&self) -> Option<OsString> {
        let flags = [
            ("leaks", self.leaks),
            ("zombies", self.zombies),
            ("check", self.check),
            ("stats", self.stats),
            ("quiet", self.quiet),
            ("json", self.json),
        ];
        let mut switches: Vec<Vec<u8>> = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()).collect();
        switches.extend(self.trace.iter().map(|pattern| with_value("trace", pattern)));
        switches.extend(self.graph.iter().map(|file| with_value("graph", file)));
        switches.extend(self.output.iter().map(|file| with_value("output", file)));
        switches.extend(self.error_exitcode.map(|code| with_value("error-exitcode", code.to_string())));
        (!switches.is_empty()).then(|| OsString::from_vec(switches.join(&b',')))
    }
}
