//! The program's address space, from `/proc/self/maps`.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// No page is smaller.
pub const PAGE: usize = 4096;
/// A smaller range is quicker to read than to ask about.
const LARGE: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// Private, and with no file behind it.
    Anonymous,
    /// The same, and just above a guard page.
    Stack,
    FirstStack,
    /// Private and writable, as an image's variables are.
    File,
    Guard,
    Other,
}

#[derive(Debug, PartialEq)]
pub struct Mapping {
    pub range: Range<usize>,
    pub used_as: Use,
}

fn parse_line(line: &str, previous: Option<&Mapping>) -> Option<Mapping> {
    const LARGEST_GUARD: usize = 1 << 20;
    let mut fields = line.split_ascii_whitespace();
    let (start, end) = fields.next()?.split_once('-')?;
    let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
    let (access, path) = (fields.next()?.as_bytes(), fields.nth(3).unwrap_or_default());
    let is_anonymous = !path.starts_with('/') || path == "/dev/zero";
    let is_guarded = previous.is_some_and(|it| it.used_as == Use::Guard && it.range.end == range.start);
    let used_as = match access {
        [b'r', b'w', _, b'p'] if path == "[stack]" => Use::FirstStack,
        [b'r', b'w', _, b'p'] if is_anonymous && is_guarded => Use::Stack,
        [b'r', b'w', _, b'p'] if is_anonymous => Use::Anonymous,
        // The program may have protected what it wrote. The kernel's own pages have other names.
        b"r--p" if ["", "[heap]"].contains(&path) => Use::Anonymous,
        // Reading a device's memory may change the device.
        [b'r', b'w', _, b'p'] if !path.starts_with("/dev/") || path.starts_with("/dev/shm/") => Use::File,
        b"---p" if is_anonymous && range.len() <= LARGEST_GUARD => Use::Guard,
        _ => Use::Other,
    };
    Some(Mapping { range, used_as })
}

/// Lowest first. Anonymous neighbours become one, since the kernel may split `malloc`'s memory.
pub fn parse(text: &[u8]) -> Vec<Mapping> {
    let mut mappings: Vec<Mapping> = Vec::new();
    for line in String::from_utf8_lossy(text).lines() {
        match (parse_line(line, mappings.last()), mappings.last_mut()) {
            (Some(new), Some(last))
                if [last.used_as, new.used_as] == [Use::Anonymous; 2] && last.range.end == new.range.start =>
            {
                last.range.end = new.range.end;
            }
            (new, _) => mappings.extend(new),
        }
    }
    mappings
}

/// The parts of `range` whose pages have been touched. Programs reserve far more than they use.
pub fn touched_parts(range: Range<usize>, page: usize) -> Vec<Range<usize>> {
    const PRESENT_OR_SWAPPED: u64 = 3 << 62;
    const AT_ONCE: usize = 4096;
    let ask = || {
        let (file, mut parts) = (File::open("/proc/self/pagemap").ok()?, Vec::<Range<usize>>::new());
        let (pages, mut entries) = (range.start / page..range.end.div_ceil(page), vec![[0; 8]; AT_ONCE]);
        for first in pages.clone().step_by(AT_ONCE) {
            let entries = &mut entries[..AT_ONCE.min(pages.end - first)];
            file.read_exact_at(entries.as_flattened_mut(), first as u64 * 8).ok()?;
            for (number, _) in (first..).zip(entries).filter(|it| u64::from_ne_bytes(*it.1) & PRESENT_OR_SWAPPED != 0) {
                let part = range.start.max(number * page)..range.end.min((number + 1) * page);
                match parts.last_mut() {
                    Some(last) if last.end == part.start => last.end = part.end,
                    _ => parts.push(part),
                }
            }
        }
        Some(parts)
    };
    (range.len() >= LARGE).then(ask).flatten().unwrap_or_else(|| vec![range.clone()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_uses_apart() {
        let text = b"1000-2000 r-xp 0 08:01 7 /a b\xff\n2000-3000 rw-p 0 08:01 7 /a b\n3000-4000 rw-p 0 00:00 0\n\
            4000-5000 rw-p 0 00:00 0 [heap]\n6000-7000 ---p 0 00:00 0\n7000-8000 rw-p 0 00:00 0\n\
            8000-9000 rw-s 0 00:01 9 /dev/zero (deleted)\n9000-a000 rw-p 0 00:05 3 /dev/fb0\n\
            b000-c000 rw-p 0 00:00 0 [stack]\n";
        let found: Vec<_> = parse(text).into_iter().map(|it| (it.range.start >> 12, it.used_as)).collect();
        use Use::*;
        let expected =
            [(1, Other), (2, File), (3, Anonymous), (6, Guard), (7, Stack), (8, Other), (9, Other), (11, FirstStack)];
        assert_eq!(found, expected);
    }
}
