//! What an image's dynamic section says about it.

use super::{Listing, walk};
use crate::sys::{Map, new_map};
use elf::abi::{DT_NULL, DT_RELA, DT_RELACOUNT, DT_RELASZ, DT_SONAME, DT_STRSZ, DT_STRTAB};
use std::ffi::CStr;
use std::{ptr, slice};

const WORD: usize = size_of::<usize>();

impl<'a> Listing<'a> {
    /// None unless all the bytes are in one readable segment.
    fn bytes(self, start: usize, len: usize) -> Option<&'a [u8]> {
        let end = start.checked_add(len)?;
        self.segments(libc::PF_R).find(|segment| segment.start <= start && end <= segment.end)?;
        // SAFETY: the segment stays mapped during the walk. Callers ask only for the linker's tables,
        // which do not change once the image is relocated.
        Some(unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start), len) })
    }

    fn dynamic_header(self) -> Option<&'a libc::Elf64_Phdr> {
        self.headers().iter().find(|header| header.p_type == libc::PT_DYNAMIC)
    }

    fn dynamic_value(self, wanted: i64) -> Option<usize> {
        let header = self.dynamic_header()?;
        let section = self.bytes(self.0.dlpi_addr.wrapping_add(header.p_vaddr) as usize, header.p_memsz as usize)?;
        let mut entries = records(section).take_while(|&[tag, _]| tag != DT_NULL as usize);
        entries.find(|&[tag, _]| tag == wanted as usize).map(|[_, value]| value)
    }

    fn dynamic_table(self, address_tag: i64, size_tag: i64) -> Option<&'a [u8]> {
        // glibc relocates these addresses in place, unless the section is read-only.
        let bias = if self.dynamic_header()?.p_flags & libc::PF_W == 0 { self.0.dlpi_addr as usize } else { 0 };
        self.bytes(self.dynamic_value(address_tag)?.wrapping_add(bias), self.dynamic_value(size_tag)?)
    }
}

fn records<const WORDS: usize>(table: &[u8]) -> impl Iterator<Item = [usize; WORDS]> {
    table.as_chunks::<WORD>().0.as_chunks::<WORDS>().0.iter().map(|record| record.map(usize::from_ne_bytes))
}

fn inspect<T>(address: usize, read: impl Fn(Listing<'_>) -> Option<T>) -> Option<T> {
    walk(|listing| listing.segments(libc::PF_R).any(|segment| segment.contains(&address)).then(|| read(listing)))?
}

/// Whether the image at `address` was linked with this soname.
pub fn has_soname(address: usize, soname: &CStr) -> bool {
    let compare = |listing: Listing<'_>| {
        let text = listing.dynamic_table(DT_STRTAB, DT_STRSZ)?.get(listing.dynamic_value(DT_SONAME)?..)?;
        Some(text.starts_with(soname.to_bytes_with_nul()))
    };
    inspect(address, compare) == Some(true)
}

/// Those of `words`, which are addresses in the image at `address`, that the dynamic loader filled
/// from a symbol. Such a word that is null refers to a weak symbol that nothing defines.
pub fn bound_to_symbols(address: usize, words: &Map<usize, ()>) -> Map<usize, ()> {
    let search = |listing: Listing<'_>| {
        let relocations = records(listing.dynamic_table(DT_RELA, DT_RELASZ)?);
        let symbolic =
            relocations.skip(listing.dynamic_value(DT_RELACOUNT).unwrap_or(0)).filter(|[_, info, _]| info >> 32 != 0);
        let places = symbolic.map(|[place, _, _]| place.wrapping_add(listing.0.dlpi_addr as usize));
        Some(places.filter(|place| words.contains_key(place)).map(|place| (place, ())).collect())
    };
    if words.is_empty() { new_map() } else { inspect(address, search).unwrap_or_else(new_map) }
}
