//! One mistake, with the object and the code that made it.

use super::Symbols;
use super::json::Json;
use crate::diagnostics::sites::List;
use crate::diagnostics::stack;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// ORDERING: it is only a number.
static FINDINGS: AtomicUsize = AtomicUsize::new(0);

pub fn count_findings() -> usize {
    FINDINGS.load(Relaxed)
}

pub fn forget_findings() {
    FINDINGS.store(0, Relaxed);
}

pub struct Finding {
    pub kind: &'static str,
    pub message: String,
    pub object: usize,
    pub fields: Vec<(&'static str, Json)>,
    /// What happened at each stack. The first is the mistake itself.
    pub stacks: Vec<(&'static str, List)>,
}

impl Finding {
    /// A mistake that this thread is making now.
    #[cold]
    pub fn here(kind: &'static str, object: usize, message: String) -> Self {
        Self::at(List::of(&stack::callers()), kind, object, message)
    }

    pub fn at(stack: List, kind: &'static str, object: usize, message: String) -> Self {
        Self { kind, message, object, fields: Vec::new(), stacks: vec![("called", stack)] }
    }

    #[must_use]
    #[cold]
    pub fn with(mut self, name: &'static str, value: &dyn std::fmt::Display) -> Self {
        self.fields.push((name, value.to_string().into()));
        self
    }

    #[cold]
    pub fn report(self) {
        FINDINGS.fetch_add(1, Relaxed);
        let (mut symbols, mut text) = (Symbols::default(), format!("{}: {}\n", self.kind, self.message));
        let mut fields = vec![("message", self.message.into()), ("object", format!("{:#x}", self.object).into())];
        fields.extend(self.fields);
        for (verb, stack) in self.stacks {
            let stack = symbols.stack(stack.words());
            text += &stack.text(2, verb);
            fields.push((verb, stack.json()));
        }
        super::write(self.kind, &text, Json::Object(fields));
        crate::sys::debugger::objc_diagnostics_reported();
    }
}
