//! One mistake, with the object and the code that made it.

use crate::history::{self, Entry, Operation};
use crate::json::{Json, object};
use crate::output::Output;
use crate::process::Code;
use crate::suppressions;
use crate::symbols::Symbols;

pub struct Finding {
    pub kind: &'static str,
    pub message: String,
    pub object: usize,
    pub fields: Vec<(&'static str, String)>,
    /// What happened at each stack, and its list. The first is the mistake itself.
    pub stacks: Vec<(&'static str, u32)>,
    /// Of an object that has been freed.
    pub history: Vec<Entry>,
}

impl Finding {
    pub fn new(kind: &'static str, stack: u32, object: usize, message: String) -> Self {
        Self { kind, message, object, fields: Vec::new(), stacks: vec![("called", stack)], history: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, value: &dyn std::fmt::Display) -> Self {
        self.fields.push((name, value.to_string()));
        self
    }

    /// For a runtime that lacks its analysis, for the `reason` given.
    pub fn report_without_stacks(&self, reason: &str, output: &mut Output<'_>) {
        output.add(self.kind, &format!("{}: {}\n", self.kind, self.message), self.record());
        output.note(&format!("there are no stacks, since {reason}"));
    }

    fn record(&self) -> Json {
        let record = object! { "message": self.message.as_str(), "object": format!("{:#x}", self.object) };
        self.fields.iter().fold(record, |record, (name, value)| record.with(name, value.as_str().into()))
    }

    /// A release that reaches a zombie may be an innocent one, which pairs off with its retain.
    fn describe_history(&self, symbols: &mut Symbols<'_>, text: &mut String) -> Json {
        let operation = match self.field("selector").filter(|_| !self.history.is_empty()) {
            Some("release") => Operation::Release,
            Some("autorelease") => Operation::Autorelease,
            _ => return history::describe(&self.history, 0, symbols, text),
        };
        let last = Entry { operation, site: self.stacks[0].1, times: 1 };
        history::describe(&[&self.history[..], &[last]].concat(), -1, symbols, text)
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }

    /// Returns false if it is suppressed.
    pub(crate) fn report(&self, code: &dyn Code, output: &mut Output<'_>) -> bool {
        let (mut symbols, mut text) = (Symbols::new(code), format!("{}: {}\n", self.kind, self.message));
        let class = self.field("class").map(String::from);
        let called = symbols.stack(self.stacks[0].1);
        // The program cannot carry on after a zombie.
        let can_be_suppressed = self.kind != "zombie";
        if can_be_suppressed && suppressions::cover(&output.options.suppressions, self.kind, class.as_slice(), &called)
        {
            return false;
        }
        let mut record = self.record();
        for &(verb, stack) in &self.stacks {
            let stack = symbols.stack(stack);
            text += &stack.text(2, verb);
            record = record.with(verb, stack.json());
        }
        if !can_be_suppressed {
            record = record.with("history", self.describe_history(&mut symbols, &mut text));
        } else {
            let line = suppressions::advise(Some(self.kind), class.as_deref(), &called, &mut text);
            record = record.with("suppression", line.into());
        }
        output.add(self.kind, &text, record);
        true
    }
}
