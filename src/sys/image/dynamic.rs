//! What an image's dynamic section and notes say about it.

use super::{Image, Listing, walk};
use crate::sys::{Map, hash_of, new_map};
use elf::abi::{
    DT_GNU_HASH, DT_HASH, DT_NEEDED, DT_NULL, DT_RELA, DT_RELACOUNT, DT_RELASZ, DT_SONAME, DT_STRSZ, DT_STRTAB,
    DT_SYMTAB,
};
use std::ffi::{CStr, CString};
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

    fn dynamic_values(self, wanted: i64) -> impl Iterator<Item = usize> {
        let start = |header: &libc::Elf64_Phdr| self.0.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
        let section = self.dynamic_header().and_then(|header| self.bytes(start(header), header.p_memsz as usize));
        let entries = records(section.unwrap_or_default()).take_while(|&[tag, _]| tag != DT_NULL as usize);
        entries.filter(move |&[tag, _]| tag == wanted as usize).map(|[_, value]| value)
    }

    fn dynamic_value(self, wanted: i64) -> Option<usize> {
        self.dynamic_values(wanted).next()
    }

    fn dynamic_names(self, wanted: i64) -> impl Iterator<Item = &'a CStr> {
        let texts = self.dynamic_table(DT_STRTAB, DT_STRSZ).unwrap_or_default();
        self.dynamic_values(wanted).filter_map(|offset| CStr::from_bytes_until_nul(texts.get(offset..)?).ok())
    }

    fn dynamic_table(self, address_tag: i64, size_tag: i64) -> Option<&'a [u8]> {
        self.bytes(self.dynamic_address(address_tag)?, self.dynamic_value(size_tag)?)
    }

    fn dynamic_address(self, tag: i64) -> Option<usize> {
        // glibc relocates these addresses in place, unless the section is read-only.
        let bias = if self.dynamic_header()?.p_flags & libc::PF_W == 0 { self.0.dlpi_addr as usize } else { 0 };
        Some(self.dynamic_value(tag)?.wrapping_add(bias))
    }

    /// Only the hash tables say how many dynamic symbols there are.
    fn symbol_count(self) -> Option<usize> {
        let entry = |table: usize, index: usize| {
            Some(u32::from_ne_bytes(*self.bytes(table + index * 4, 4)?.first_chunk()?) as usize)
        };
        let Some(table) = self.dynamic_address(DT_GNU_HASH) else { return entry(self.dynamic_address(DT_HASH)?, 1) };
        // Four counts, a Bloom filter of 64-bit words, the buckets, and chains whose last entries are odd.
        let (bucket_count, first_hashed, buckets) = (entry(table, 0)?, entry(table, 1)?, 4 + 2 * entry(table, 2)?);
        let mut last = (buckets..buckets + bucket_count).filter_map(|bucket| entry(table, bucket)).max()?;
        while entry(table, buckets + bucket_count + last.checked_sub(first_hashed)?)? % 2 == 0 {
            last += 1;
        }
        Some(last + 1)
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
    inspect(address, |listing| Some(listing.dynamic_names(DT_SONAME).any(|own| own == soname))) == Some(true)
}

/// The names and addresses of the symbols that the image at `address` defines, and that start with `prefix`.
pub fn exported_with_prefix(address: usize, prefix: &[u8]) -> Vec<(CString, usize)> {
    let search = |listing: Listing<'_>| {
        let texts = listing.dynamic_table(DT_STRTAB, DT_STRSZ)?;
        let symbols = listing.bytes(listing.dynamic_address(DT_SYMTAB)?, listing.symbol_count()? * 3 * WORD)?;
        // The first word has the name in its low half, and the section, which is zero for an import, at its top.
        let describe = |[head, value, _size]: [usize; 3]| {
            let name = texts.get(head as u32 as usize..).filter(|name| head >> 48 != 0 && name.starts_with(prefix))?;
            Some((CStr::from_bytes_until_nul(name).ok()?.to_owned(), value.wrapping_add(listing.0.dlpi_addr as usize)))
        };
        Some(records(symbols).filter_map(describe).collect())
    };
    inspect(address, search).unwrap_or_default()
}

/// Whether the dynamic loader gives the image at `address` the address of the variable `name`.
pub fn refers_to(address: usize, name: &CStr) -> bool {
    let search = |listing: Listing<'_>| {
        let (texts, symbols) = (listing.dynamic_table(DT_STRTAB, DT_STRSZ)?, listing.dynamic_address(DT_SYMTAB)?);
        let name_of = |index: usize| {
            let [head] = records(listing.bytes(symbols + index * 3 * WORD, WORD)?).next()?;
            CStr::from_bytes_until_nul(texts.get(head as u32 as usize..)?).ok()
        };
        Some(records(listing.dynamic_table(DT_RELA, DT_RELASZ)?).any(|[_, info, _]| name_of(info >> 32) == Some(name)))
    };
    inspect(address, search) == Some(true)
}

/// The libraries that the images were linked against, in the order in which the loader looks for them.
pub fn needed_names() -> Vec<CString> {
    let mut names = Vec::new();
    walk(|listing| {
        names.extend(listing.dynamic_names(DT_NEEDED).map(CStr::to_owned));
        None::<()>
    });
    names
}

/// Whether the image at `address` was linked against a library with this soname.
pub fn needs(address: usize, soname: &CStr) -> bool {
    inspect(address, |listing| Some(listing.dynamic_names(DT_NEEDED).any(|name| name == soname))) == Some(true)
}

/// Whether the image at `address` has an ELF note of exactly these bytes, its header included.
pub fn has_note(address: usize, note: &[u8]) -> bool {
    let search = |listing: Listing<'_>| {
        let headers = listing.headers().iter().filter(|header| header.p_type == libc::PT_NOTE);
        let mut segments = headers.filter_map(|header| {
            listing.bytes(listing.0.dlpi_addr.wrapping_add(header.p_vaddr) as usize, header.p_filesz as usize)
        });
        Some(segments.any(|notes| notes.windows(note.len()).step_by(4).any(|bytes| bytes == note)))
    };
    inspect(address, search) == Some(true)
}

/// Whether some image was linked against a library with this soname.
pub fn is_needed(soname: &CStr) -> bool {
    walk(|listing| listing.dynamic_names(DT_NEEDED).any(|name| name == soname).then_some(())).is_some()
}

/// Whether the image at `address` is among those that it needs, directly or not. Images are matched
/// by a hash of their soname and of their file's name, so the answer may be a wrong yes.
pub(super) fn needs_itself(address: usize) -> bool {
    let hash = |path: &[u8]| hash_of(path.rsplit(|&byte| byte == b'/').next()) as usize;
    let own_names = |listing: Listing<'_>| {
        let sonames = listing.dynamic_names(DT_SONAME).map(|name| hash(name.to_bytes()));
        Some(sonames.chain([hash(Image::listed_as(listing)?.path.bytes())]).collect::<Vec<_>>())
    };
    // Nothing needs the usual plug-in, and finding that out is far cheaper than the search.
    let names = inspect(address, own_names).unwrap_or_default();
    if walk(|listing| listing.dynamic_names(DT_NEEDED).find(|name| names.contains(&hash(name.to_bytes()))).map(drop))
        .is_none()
    {
        return false;
    }
    // Each name leads to another, and an image's own names to zero.
    let (mut edges, mut pending) = (Vec::new(), Vec::new());
    walk(|listing| {
        let image = Image::listed_as(listing)?;
        let needed: Vec<_> = listing.dynamic_names(DT_NEEDED).map(|name| hash(name.to_bytes())).collect();
        let leads_to = if image.contains(address) { &[0][..] } else { &needed };
        for name in own_names(listing)? {
            edges.extend(leads_to.iter().map(|&next| (name, next)));
        }
        if image.contains(address) {
            pending = needed;
        }
        None::<()>
    });
    edges.sort_unstable();
    let mut seen = new_map();
    while let Some(name) = pending.pop() {
        if seen.insert(name, ()).is_none() {
            let from_here = edges[edges.partition_point(|edge| edge.0 < name)..].iter();
            pending.extend(from_here.take_while(|edge| edge.0 == name).map(|edge| edge.1));
        }
    }
    seen.contains_key(&0)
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
