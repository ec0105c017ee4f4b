//! The command line, and the value of `OBJC_DIAGNOSTICS` that it stands for.

use clap::Parser;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  objc-run --leaks --graph cycles.dot ./app     find leaks and retain cycles, and draw the cycles
  objc-run --why Document ./app                 show what keeps each Document alive
  objc-run --report 1234                        ask a running process what has leaked and grown
  objc-run --zombies --history '*Array' ./app   find the release that was one too many
  objc-run --zombies --check ./app              catch uses of freed objects, and other mistakes
  objc-run --trace '-[View *]' ./app            print each message sent to a View
  objc-run --stats lsar archive.zip             count the messages of an installed program
  objc-run --zombies --debugger gdb ./app       stop in gdb at a use of a freed object
  objc-run --fail-on-leaks --quiet --error-exitcode 1 ./tests
                                                fail a CI job that has a leak or a cycle

Without objc-run, set OBJC_DIAGNOSTICS=leaks,graph=cycles.dot and so on.";

/// Starts an Objective-C program on libobjc-rs, whichever runtime it was linked with, and reports
/// its mistakes.
#[derive(Parser)]
#[command(version, override_usage = "objc-run [OPTIONS] [--] PROGRAM [ARGS]...\n       objc-run [OPTIONS] --report PID", after_help = EXAMPLES)]
pub struct Arguments {
    /// At exit, report lost objects and retain cycles
    #[arg(long)]
    leaks: bool,
    /// List every class that has live objects; implies --leaks
    #[arg(long)]
    live: bool,
    /// Show the owners that keep instances of CLASS alive; implies --leaks
    #[arg(long, value_name = "CLASS")]
    why: Vec<String>,
    /// Show each retain and release of a lost or freed instance of CLASS; * is any text
    #[arg(long, value_name = "CLASS")]
    history: Vec<String>,
    /// Ask a process that was started with diagnostics for a report, and for its growth
    #[arg(long, value_name = "PID", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["command", "history", "zombies", "check", "trace", "no_listener", "debugger"])]
    pub report: Option<u32>,
    /// Do not start the thread that answers --report
    #[arg(long)]
    no_listener: bool,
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
    /// Silence the findings that FILE lists
    #[arg(long, value_name = "FILE")]
    pub suppress: Vec<PathBuf>,
    /// Report only what counts for --error-exitcode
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
    pub error_exitcode: Option<u8>,
    /// Count lost objects for --error-exitcode too; implies --leaks
    #[arg(long)]
    fail_on_leaks: bool,
    /// Start gdb or lldb on the program, with the Objective-C commands
    #[arg(long, value_name = "gdb|lldb")]
    pub debugger: Option<String>,
    /// The program, and its arguments
    #[arg(value_name = "PROGRAM", required_unless_present = "report", trailing_var_arg = true)]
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
            ("live", self.live),
            ("fail-on-leaks", self.fail_on_leaks),
            ("zombies", self.zombies),
            ("check", self.check),
            ("stats", self.stats),
            ("quiet", self.quiet),
            ("json", self.json),
        ];
        let mut switches: Vec<Vec<u8>> = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()).collect();
        switches.extend(self.trace.iter().map(|pattern| with_value("trace", pattern)));
        switches.extend(self.why.iter().map(|class| with_value("why", class)));
        switches.extend(self.history.iter().map(|class| with_value("history", class)));
        switches.extend(self.suppress.iter().map(|file| with_value("suppress", file)));
        if let Some(file) = &self.graph {
            switches.push(with_value("graph", file));
            // Under a debugger the program is another process.
            let first = self.report.or(self.debugger.is_none().then(std::process::id));
            switches.extend(first.map(|id| with_value("first-process", id.to_string())));
        }
        switches.extend(self.output.iter().map(|file| with_value("output", file)));
        switches.extend(self.error_exitcode.map(|code| with_value("error-exitcode", code.to_string())));
        if self.no_listener {
            switches.push("no-listener".into());
        }
        (!switches.is_empty()).then(|| OsString::from_vec(switches.join(&b',')))
    }
}
