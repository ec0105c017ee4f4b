//! Any bytes can be read as an exception table, as a personality would, without a panic or a hang.
#![no_main]

use objc::lsda::{self, Action, CallSite, Table};

const FUNCTION: usize = 0x1000;

fn read(bytes: &[u8], address: usize) -> lsda::Result<()> {
    let table = Table::parse(bytes, FUNCTION)?;
    let CallSite::Lands(pad) = table.call_site(address)? else {
        return Ok(());
    };
    // A circular chain is cut off only after many actions; a few show all that it holds.
    for action in table.actions(pad).take(bytes.len()) {
        match action? {
            Action::Cleanup => {}
            Action::Catch(selector) => _ = table.catch_type(selector)?,
            Action::Filter(selector) => table.allowed_types(selector).try_for_each(|ty| ty.map(drop))?,
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [offset, bytes @ ..] = data {
        _ = read(bytes, FUNCTION + usize::from(*offset));
    }
});
