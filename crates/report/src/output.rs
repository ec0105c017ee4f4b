//! A report's records, as text or as one JSON object a line.

use crate::json::{Json, object};
use crate::options::Options;

pub struct Output<'a> {
    pub options: &'a Options,
    pub process: u32,
    pub bytes: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(options: &'a Options, process: u32) -> Self {
        Self { options, process, bytes: Vec::new() }
    }

    /// Adds `text`, which ends its last line, or else the fields of `record`.
    pub(crate) fn add(&mut self, kind: &str, text: &str, record: Json) {
        match record {
            Json::Object(mut fields) if self.options.json => {
                fields.insert(0, ("kind", kind.into()));
                fields.push(("pid", (self.process as usize).into()));
                _ = serde_json::to_writer(&mut self.bytes, &Json::Object(fields));
                self.bytes.push(b'\n');
            }
            _ => self.bytes.extend_from_slice(format!("objc[{}]: {text}", self.process).as_bytes()),
        }
    }

    pub fn note(&mut self, message: &str) {
        self.add("note", &format!("note: {message}\n"), object! { "message": message });
    }

    pub fn send(&mut self, send: &str, receiver: usize, thread: usize) {
        let address = format!("{receiver:#x}");
        let text = format!("thread {thread}: {send} to {address}\n");
        self.add("send", &text, object! { "send": send, "object": address, "thread": thread });
    }
}
