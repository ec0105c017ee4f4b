//! One object's retains and releases, with those that balance set apart.

use crate::counted;
use crate::json::{Json, object};
use crate::symbols::{Stack, Symbols};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Allocate,
    Retain,
    Release,
    Autorelease,
    /// An autorelease of a function's result, which its caller may take back.
    Return,
}

/// Each time that one stack did one thing. An object's entries are in the order of their first times.
#[derive(Clone, Copy)]
pub struct Entry {
    pub operation: Operation,
    pub site: u32,
    pub times: usize,
}

struct Change {
    operation: Operation,
    times: usize,
    stack: Stack,
    /// The function that asked for it.
    actor: String,
    /// Changes with the same number add up to nothing.
    group: Option<usize>,
}

impl Change {
    fn amount(&self) -> isize {
        match self.operation {
            Operation::Allocate | Operation::Retain => self.times as isize,
            _ => -(self.times as isize),
        }
    }

    fn verb(&self) -> &'static str {
        match self.operation {
            Operation::Allocate => "allocated",
            Operation::Retain => "retained",
            Operation::Release => "released",
            Operation::Autorelease | Operation::Return => "autoreleased",
        }
    }

    fn function(&self) -> Option<&str> {
        Some(self.actor.as_str()).filter(|actor| !actor.is_empty())
    }

    fn class(&self) -> Option<&str> {
        Some(self.actor.get(1..)?.strip_prefix('[')?.split_once(' ')?.0)
    }
}

/// Groups the changes that have the same `key` and cancel out.
fn pair_off(changes: &mut [Change], key: fn(&Change) -> Option<&str>) {
    for first in 0..changes.len() {
        let Some(own) = key(&changes[first]).filter(|_| changes[first].group.is_none()) else { continue };
        let is_member = |&index: &usize| changes[index].group.is_none() && key(&changes[index]) == Some(own);
        let members: Vec<_> = (0..changes.len()).filter(is_member).collect();
        if members.iter().map(|&index| changes[index].amount()).sum::<isize>() == 0 {
            members.into_iter().for_each(|index| changes[index].group = Some(first));
        }
    }
}

/// An autorelease stands for the release that a pool makes later. Also returns how many of the object's
/// `owners` the changes leave unexplained.
fn changes_of(entries: &[Entry], owners: isize, symbols: &mut Symbols<'_>) -> (Vec<Change>, isize) {
    let mut changes = Vec::new();
    for &Entry { operation, site, times } in entries {
        let stack = symbols.stack(site);
        if operation != Operation::Release || !stack.is_pool_draining() {
            let actor = stack.callers().next().unwrap_or_default().to_owned();
            changes.push(Change { operation, times, stack, actor, group: None });
        }
    }
    let certain = changes.iter().filter(|change| change.operation != Operation::Return);
    let mut unexplained = owners - certain.map(Change::amount).sum::<isize>();
    // Only the count shows how many results went to a pool.
    changes.retain_mut(|change| {
        if change.operation == Operation::Return {
            change.times = change.times.min(unexplained.min(0).unsigned_abs());
            unexplained += change.times as isize;
        }
        change.times != 0
    });
    (changes, unexplained)
}

/// Adds the history to `text`, and returns it for a record.
pub(crate) fn describe(entries: &[Entry], owners: isize, symbols: &mut Symbols<'_>, text: &mut String) -> Json {
    if entries.is_empty() {
        return Json::Null;
    }
    let (mut changes, unexplained) = changes_of(entries, owners, symbols);
    pair_off(&mut changes, Change::function);
    pair_off(&mut changes, Change::class);
    pair_off(&mut changes, |change| change.stack.acting_library());
    *text += "  its history, in which these do not pair off:\n";
    for change in changes.iter().filter(|change| change.group.is_none()) {
        *text += &change.stack.text(4, &format!("{:+} {}", change.amount(), change.verb()));
    }
    let autoreleases = changes.iter().filter(|change| change.operation == Operation::Autorelease);
    let pending = autoreleases.map(|change| change.times).sum::<usize>().min(unexplained.max(0) as usize);
    let unseen = unexplained - pending as isize;
    if pending != 0 {
        *text += &format!("    a pool has yet to carry out {}\n", counted(pending, "autorelease"));
    }
    if unseen != 0 {
        *text += &format!("    {unseen:+} in ways that cannot be seen, such as through a saved IMP\n");
    }
    let mut heading = "  and these do:\n";
    for group in 0..changes.len() {
        for change in changes.iter().filter(|change| change.group == Some(group)) {
            *text += std::mem::take(&mut heading);
            *text += &format!("    {:+} {} by {}\n", change.amount(), change.verb(), change.stack.first_caller());
        }
    }
    let row = |change: &Change| {
        object! {
            "change": change.verb(),
            "times": change.times,
            "pair": change.group.map_or(Json::Null, Json::from),
            "stack": change.stack.json(),
        }
    };
    Json::List(changes.iter().map(row).collect())
}
