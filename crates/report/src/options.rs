//! The switches, as in `OBJC_DIAGNOSTICS=leaks,trace=-[View *],output=report.txt`.

use crate::pattern;
use crate::suppressions::{self, Suppression};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub leaks: bool,
    pub zombies: bool,
    pub check: bool,
    pub stats: bool,
    pub json: bool,
    /// Only what counts for `error_exit_code`, or was asked for by name, is reported.
    pub quiet: bool,
    /// The text lists every class that has live objects.
    pub live: bool,
    pub fail_on_leaks: bool,
    /// A thread answers `objc-run --report`.
    pub listens: bool,
    pub trace: Vec<String>,
    pub why: Vec<String>,
    pub history: Vec<String>,
    pub suppressions: Vec<Suppression>,
    pub output: Option<PathBuf>,
    pub graph: Option<PathBuf>,
    /// The process that `objc-run` started, to which `graph` belongs.
    pub first_process: Option<u32>,
    pub error_exit_code: Option<u8>,
}

const USAGE: &str = "leaks, zombies, check, stats, trace=PATTERN, why=CLASS, history=CLASS, live, json, quiet, \
    output=FILE, graph=FILE, suppress=FILE, fail-on-leaks, no-listener and error-exitcode=N";

impl Options {
    pub const OFF: Self = Self {
        leaks: false,
        zombies: false,
        check: false,
        stats: false,
        json: false,
        quiet: false,
        live: false,
        fail_on_leaks: false,
        listens: true,
        trace: Vec::new(),
        why: Vec::new(),
        history: Vec::new(),
        suppressions: Vec::new(),
        output: None,
        graph: None,
        first_process: None,
        error_exit_code: None,
    };

    /// Adds the switches in `text`, which commas separate. A backslash makes the next byte plain.
    pub fn add(&mut self, text: &[u8]) -> Result<(), String> {
        let (mut switch, mut bytes) = (Vec::new(), text.iter());
        while let Some(&byte) = bytes.next() {
            match byte {
                b',' => self.add_one(&std::mem::take(&mut switch))?,
                b'\\' => switch.push(*bytes.next().ok_or("it ends in a lone backslash")?),
                _ => switch.push(byte),
            }
        }
        self.add_one(&switch)?;
        // Nothing else would print a history.
        self.leaks |= !self.history.is_empty() && !self.zombies;
        Ok(())
    }

    fn add_one(&mut self, switch: &[u8]) -> Result<(), String> {
        let mut halves = switch.splitn(2, |&byte| byte == b'=');
        let text = String::from_utf8_lossy;
        // The program may change its directory.
        let path = |value| {
            std::path::absolute(OsStr::from_bytes(value)).map_err(|error| format!("'{}': {error}", text(switch)))
        };
        match (halves.next().unwrap_or_default(), halves.next()) {
            (b"", None) => {}
            (b"leaks", None) => self.leaks = true,
            (b"zombies", None) => self.zombies = true,
            (b"check", None) => self.check = true,
            (b"stats", None) => self.stats = true,
            (b"json", None) => self.json = true,
            (b"quiet", None) => self.quiet = true,
            (b"live", None) => (self.live, self.leaks) = (true, true),
            (b"fail-on-leaks", None) => (self.fail_on_leaks, self.leaks) = (true, true),
            (b"no-listener", None) => self.listens = false,
            (b"why", Some(class)) => {
                self.why.push(text(class).into_owned());
                self.leaks = true;
            }
            (b"history", Some(class)) => self.history.push(text(class).into_owned()),
            (b"suppress", Some(file)) => self.suppressions.extend(suppressions::read(&path(file)?)?),
            (b"first-process", Some(id)) => self.first_process = text(id).parse().ok(),
            (b"trace", Some(pattern)) => self.trace.push(text(pattern).into_owned()),
            (b"output", Some(file)) => self.output = Some(path(file)?),
            (b"graph", Some(file)) => (self.graph, self.leaks) = (Some(path(file)?), true),
            (b"error-exitcode", Some(code)) => {
                let code = text(code).parse().ok().filter(|&code| code != 0);
                self.error_exit_code =
                    Some(code.ok_or_else(|| format!("'{}' needs a number from 1 to 255", text(switch)))?);
            }
            _ => return Err(format!("'{}' is not a switch; they are {USAGE}", text(switch))),
        }
        Ok(())
    }

    pub fn tracks_objects(&self) -> bool {
        self.leaks || self.zombies
    }

    pub fn watches_sends(&self) -> bool {
        self.zombies || self.check || self.stats || !self.trace.is_empty()
    }

    pub fn traces(&self, send: &str) -> bool {
        self.trace.iter().any(|pattern| pattern::occurs_in(pattern, send))
    }

    pub fn records_history_of(&self, class: &str) -> bool {
        self.history.iter().any(|pattern| pattern::matches_whole(pattern, class))
    }

    /// The same diagnostics, with none of the choices about their report.
    #[must_use]
    pub fn for_request(&self) -> Self {
        let (history, suppressions) = (self.history.clone(), self.suppressions.clone());
        Self {
            leaks: self.tracks_objects(),
            zombies: self.zombies,
            stats: self.stats,
            history,
            suppressions,
            ..Self::OFF
        }
    }

    /// A process can report only what it has recorded since it `started`.
    pub fn check_request(&self, started: &Self) -> Result<(), String> {
        let missing = [("leaks", self.leaks && !started.tracks_objects()), ("stats", self.stats && !started.stats)];
        missing.iter().find(|it| it.1).map_or(Ok(()), |(name, _)| Err(format!("it was not started with --{name}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Options, String> {
        let mut options = Options::OFF;
        options.add(text.as_bytes()).map(|()| options)
    }

    #[test]
    fn reads_switches_and_escapes() {
        assert_eq!(parse(""), Ok(Options::OFF));
        let graph = Some(PathBuf::from(r"/a,b=c\d"));
        let expected = Options { check: true, leaks: true, graph, error_exit_code: Some(9), ..Options::OFF };
        assert_eq!(parse(r"check,,graph=/a\,b=c\\d,error-exitcode=9"), Ok(expected));
    }

    #[test]
    fn names_the_wrong_switch() {
        for wrong in ["leak", "leaks=1", "trace", "output=", "error-exitcode=0", "error-exitcode=256"] {
            assert!(parse(&format!("json,{wrong}")).unwrap_err().starts_with(&format!("'{wrong}'")));
        }
        assert!(parse("trace=\\").is_err());
    }
}
