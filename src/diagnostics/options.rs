//! The switches, as in `OBJC_DIAGNOSTICS=leaks,trace=-[View *],output=report.txt`.

#![forbid(unsafe_code)]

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
    /// Only problems are reported.
    pub quiet: bool,
    pub trace: Vec<String>,
    pub output: Option<PathBuf>,
    pub graph: Option<PathBuf>,
    pub error_exit_code: Option<u8>,
}

const USAGE: &str =
    "leaks, zombies, check, stats, trace=PATTERN, json, quiet, output=FILE, graph=FILE and error-exitcode=N";

impl Options {
    pub const OFF: Self = Self {
        leaks: false,
        zombies: false,
        check: false,
        stats: false,
        json: false,
        quiet: false,
        trace: Vec::new(),
        output: None,
        graph: None,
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
        self.add_one(&switch)
    }

    #[cold]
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

    /// Whether a pattern occurs anywhere in `send`. A `*` stands for any text.
    pub fn traces(&self, send: &str) -> bool {
        let occurs = |pattern: &String| {
            pattern.split('*').try_fold(send, |rest, piece| Some(&rest[rest.find(piece)? + piece.len()..])).is_some()
        };
        self.trace.iter().any(occurs)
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

    #[test]
    fn a_pattern_matches_anywhere_and_in_order() {
        let traces = |pattern| parse(&format!("trace={pattern}")).unwrap().traces("-[View setFrame:]");
        assert!(["*", "", "View", "-[View *]", "V*set*:]"].into_iter().all(traces));
        assert!(!["+[View", "Frame*View", "[View]"].into_iter().any(traces));
    }
}
