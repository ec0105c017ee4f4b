//! The elements of GNUstep's arrays, sets and dictionaries, through which most real cycles pass.
//!
//! Asking a collection would run user code, so its storage is read. Another thread may be changing
//! that, so each read is first shown to be possible.

use crate::diagnostics::peek::{PAGE, WORD, is_readable, word_at};
use crate::model::{ClassRef, Runtime};
use crate::sys::{Map, Text};
use std::ffi::CStr;

/// Each holds the offsets of its ivars.
#[derive(Clone, Copy)]
pub enum Collection {
    Array {
        contents: usize,
        count: usize,
    },
    /// Each node has a link to the next, then this many objects.
    Table {
        table: usize,
        objects: usize,
    },
}

/// None unless the class is one of GNUstep's, with the ivars that are expected of it.
pub fn recognize(runtime: &Runtime, class: ClassRef) -> Option<Collection> {
    let offset = |name: &CStr, types: &[u8]| {
        let ivar = class.find_ivar(runtime, Text::new(name))?;
        ivar.types?.bytes().starts_with(types).then(|| ivar.offset() as usize)
    };
    let table = |objects| Some(Collection::Table { table: offset(c"map", b"{_GSIMapTable=")?, objects });
    class.ancestry().find_map(|class| match class.name().bytes() {
        b"GSArray" | b"GSMutableArray" => {
            Some(Collection::Array { contents: offset(c"_contents_array", b"^@")?, count: offset(c"_count", b"I")? })
        }
        b"GSSet" | b"GSMutableSet" => table(1),
        b"GSDictionary" | b"GSMutableDictionary" => table(2),
        _ => None,
    })
}

#[derive(Default)]
pub struct Reader {
    readable_pages: Map<usize, ()>,
}

impl Reader {
    fn word(&mut self, address: usize) -> Option<usize> {
        let page = address / PAGE;
        if !address.is_multiple_of(WORD)
            || page == 0
            || !(self.readable_pages.contains_key(&page) || is_readable(address))
        {
            return None;
        }
        self.readable_pages.insert(page, ());
        // SAFETY: just shown to be aligned and readable.
        Some(unsafe { word_at(address) })
    }

    /// Visits the address of each element of the collection at `object`, until a read fails.
    pub fn for_each_element(
        &mut self,
        collection: Collection,
        object: usize,
        visit: &mut dyn FnMut(usize),
    ) -> Option<()> {
        let mut field = |base: usize, index: usize| self.word(base.checked_add(index * WORD)?);
        match collection {
            Collection::Array { contents, count } => {
                let (contents, count) = (field(object + contents, 0)?, field(object + count, 0)? as u32);
                (0..count as usize).try_for_each(|index| field(contents, index).map(&mut *visit))
            }
            Collection::Table { table, objects } => {
                // A table begins with its zone. A bucket is a count, then its first node.
                let table = object + table;
                let (mut nodes_left, bucket_count, buckets) = (field(table, 1)?, field(table, 2)?, field(table, 3)?);
                for bucket in 0..bucket_count {
                    let mut node = field(buckets, bucket * 2 + 1)?;
                    while node != 0 {
                        nodes_left = nodes_left.checked_sub(1)?;
                        (1..=objects).try_for_each(|index| field(node, index).map(&mut *visit))?;
                        node = field(node, 0)?;
                    }
                }
                Some(())
            }
        }
    }
}
