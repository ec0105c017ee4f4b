//! Findings that the user knows of already. A line is `[KIND] [class:PATTERN] [frame:PATTERN]`.

use crate::pattern::matches_whole;
use crate::symbols::Stack;
use std::path::Path;

/// A report's advice starts with this, so that the whole line can be pasted.
const ADVICE: &str = "suppress:";
const KINDS: [&str; 7] =
    ["lost", "retain-cycle", "stack-block", "no-pool", "wrong-thread", "type-mismatch", "unanswered"];

#[derive(Clone, Debug, PartialEq)]
pub struct Suppression {
    kind: Option<&'static str>,
    class: Option<String>,
    frame: Option<String>,
}

fn parse_line(line: &str) -> Result<Suppression, String> {
    let line = line.strip_prefix(ADVICE).unwrap_or(line);
    // A function's name may have spaces.
    let (words, frame) = line.split_once("frame:").map_or((line, None), |(words, frame)| (words, Some(frame.trim())));
    let mut words = words.split_ascii_whitespace().peekable();
    let kind = KINDS.into_iter().find(|kind| words.next_if_eq(kind).is_some());
    let class = words.next_if(|word| word.starts_with("class:")).and_then(|word| word.strip_prefix("class:"));
    match words.next() {
        Some(word) => Err(format!("'{word}' is not class:PATTERN, frame:PATTERN, or one of {}", KINDS.join(", "))),
        None if class.or(frame).is_none() || [class, frame].contains(&Some("")) => {
            Err("a pattern must follow class: or frame:".into())
        }
        None => Ok(Suppression { kind, class: class.map(String::from), frame: frame.map(String::from) }),
    }
}

pub(crate) fn parse(text: &str) -> Result<Vec<Suppression>, String> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).map(str::trim));
    let rules = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    rules.map(|(number, line): (usize, _)| parse_line(line).map_err(|error| format!("{number}: {error}"))).collect()
}

pub fn read(file: &Path) -> Result<Vec<Suppression>, String> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    parse(&text).map_err(|error| format!("{}:{error}", file.display()))
}

/// `classes` are the name of a class and those of its superclasses.
pub(crate) fn cover(rules: &[Suppression], kind: &str, classes: &[String], stack: &Stack) -> bool {
    rules.iter().any(|rule| {
        rule.kind.is_none_or(|own| own == kind)
            && rule.class.as_ref().is_none_or(|class| classes.iter().any(|name| matches_whole(class, name)))
            && rule.frame.as_ref().is_none_or(|frame| stack.names().any(|name| matches_whole(frame, name)))
    })
}

/// Returns a line that covers a finding, and offers it in `text`. Whatever in a name would end its pattern
/// becomes a `*`.
pub(crate) fn advise(kind: Option<&str>, class: Option<&str>, stack: &Stack, text: &mut String) -> String {
    let mut line = kind.map_or_else(String::new, |kind| format!("{kind} "));
    if let Some(class) = class {
        line += &format!("class:{} ", class.replace(|it: char| it <= ' ' || it == ':', "*"));
    }
    line += &format!("frame:{}", stack.culprit().unwrap_or("*").replace(|it: char| it < ' ', "*"));
    *text += &format!("  {ADVICE} {line}\n");
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_as_people_type_it() {
        let rule = |kind, class: Option<&str>, frame: Option<&str>| Suppression {
            kind,
            class: class.map(String::from),
            frame: frame.map(String::from),
        };
        let text = "\u{feff}class:A*\r\n\r\n  # why\r  suppress: lost\tclass:B frame: -[C d:] \r\nframe:e";
        let rules =
            [rule(None, Some("A*"), None), rule(Some("lost"), Some("B"), Some("-[C d:]")), rule(None, None, Some("e"))];
        assert_eq!(parse(text).unwrap(), rules);
    }

    #[test]
    fn names_the_wrong_line() {
        assert!(parse("class:A\n\nleak:B").unwrap_err().starts_with("3: 'leak:B' is not"));
        for wrong in ["lost", "class:", "class: A", "class:A frame:", "class:A class:B"] {
            assert!(parse(wrong).is_err(), "{wrong}");
        }
    }
}
