//! What each word of each kind of object is known to mean.

use crate::process::{Allocation, Class, Kind, Ownership, Process, WORD};
use crate::{Map, sort_pairs};

/// What a pointer says about who owns its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Strong,
    /// Code that sets the ivar of a retaining property directly may not retain.
    Property,
    /// Only the target's count can tell.
    Possible,
    /// The same, for a pointer in an array or in memory from `malloc`.
    Element,
    None,
}

/// One way in which the objects of a class, or the blocks with the same code, refer to something.
pub struct Link {
    /// What follows the holder's name in a path, such as `._child`.
    pub suffix: String,
    pub via: &'static str,
    pub hold: Hold,
    /// An object may be moved here without a retain.
    pub is_managed: bool,
    /// It leads to memory whose type says nothing of objects.
    pub is_opaque: bool,
    /// A block's function.
    pub code: Option<usize>,
}

impl Link {
    pub fn is_inferred(&self) -> bool {
        self.hold != Hold::Strong
    }
}

/// The links of pointers that are in no object, or that point into the middle of one.
pub const PLAIN: u32 = 0;
pub const INTERIOR: u32 = 1;

/// The links for one word.
#[derive(Clone, Copy)]
pub struct Field {
    /// When it points to an object.
    pub direct: u32,
    /// When it points to memory that holds objects.
    pub indirect: u32,
}

const NO_FIELD: Field = Field { direct: INTERIOR, indirect: INTERIOR };

pub struct Plan {
    /// An index into [`Plans::names`].
    pub name: u32,
    pub is_counted: bool,
    pub fields: Vec<Field>,
    /// For the words after those.
    pub rest: Field,
    /// For a capture or a variable's value that is known to be owned.
    pub owned: u32,
    pub association: u32,
}

/// The names before those of classes.
const BLOCK: u32 = 0;
const VARIABLE: u32 = 1;
const UNKNOWN_CLASS: u32 = 2;

/// In words, as the blocks ABI has them.
const BLOCK_CODE: usize = 2;
const BLOCK_HEADER: usize = 4;
const VARIABLE_HEADER: usize = 3;

pub struct Plans {
    /// Each is a name, and then those of the superclasses.
    pub names: Vec<Vec<String>>,
    pub links: Vec<Link>,
    pub plans: Vec<Plan>,
    /// By `isa`, by block function, or by name.
    made: Map<usize, usize>,
}

impl Plans {
    pub fn new() -> Self {
        let names = ["block", "__block variable", "(unknown class)"].map(|name| vec![name.into()]).into();
        let mut plans = Self { names, links: Vec::new(), plans: Vec::new(), made: Map::default() };
        plans.link("", "pointer", Hold::Possible, None);
        plans.link("", "pointer", Hold::None, None);
        plans
    }

    fn link(&mut self, suffix: &str, via: &'static str, hold: Hold, code: Option<usize>) -> u32 {
        self.links.push(Link {
            suffix: suffix.to_owned(),
            via,
            hold,
            is_managed: code.is_some(),
            is_opaque: false,
            code,
        });
        self.links.len() as u32 - 1
    }

    fn remembered(&mut self, key: usize, make: &dyn Fn(&mut Self) -> usize) -> usize {
        self.made.get(&key).copied().unwrap_or_else(|| {
            let index = make(self);
            self.made.insert(key, index);
            index
        })
    }

    /// The first `header` words hold no reference.
    fn add(&mut self, name: u32, header: usize, rest: Field, via: &'static str, code: Option<usize>) -> usize {
        let owned = self.link("", via, Hold::Strong, code);
        let association = self.link(".(association)", "association", Hold::Strong, code);
        let is_counted = name != UNKNOWN_CLASS;
        self.plans.push(Plan { name, is_counted, fields: vec![NO_FIELD; header], rest, owned, association });
        self.plans.len() - 1
    }

    fn for_block(&mut self, code: usize) -> usize {
        // Its copy helper has shown which objects it owns, but not what a C++ capture holds.
        let direct = self.link("", "capture", Hold::None, Some(code));
        let indirect = self.link("[]", "element", Hold::Element, Some(code));
        self.add(BLOCK, BLOCK_HEADER, Field { direct, indirect }, "capture", Some(code))
    }

    fn for_variable(&mut self) -> usize {
        let direct = self.link("", "variable", Hold::Possible, None);
        let indirect = self.link("[]", "element", Hold::Element, None);
        self.add(VARIABLE, VARIABLE_HEADER, Field { direct, indirect }, "variable", None)
    }

    fn for_class(&mut self, class: Class) -> usize {
        let elements = self.link("[]", "element", Hold::Element, None);
        let mut fields = vec![NO_FIELD; class.instance_size.div_ceil(WORD).max(1)];
        let mut order: Vec<_> = class.ivars.iter().enumerate().map(|(index, ivar)| (ivar.offset, index)).collect();
        sort_pairs(&mut order);
        // A class with one place for elements is a collection, whose users do not know its ivars.
        let is_collection = class.ivars.iter().filter(|ivar| ivar.holds_pointers).count() == 1;
        for (place, &(offset, index)) in order.iter().enumerate() {
            let end = order.get(place + 1).map_or(class.instance_size, |next| next.0);
            let Some(words) = fields.get_mut(offset.div_ceil(WORD).max(1)..end / WORD) else { continue };
            let (ivar, first_link) = (&class.ivars[index], self.links.len());
            let (via, hold) = match ivar.ownership {
                Ownership::Strong => ("ivar", Hold::Strong),
                Ownership::Property => ("property", Hold::Property),
                Ownership::None => ("ivar", Hold::None),
                Ownership::Unknown => ("ivar", Hold::Possible),
            };
            let direct = self.link(&format!(".{}", ivar.name), via, hold, None);
            let indirect = match hold {
                Hold::Possible if is_collection && ivar.holds_pointers && !ivar.is_managed => elements,
                Hold::Possible => self.link(&format!(".{}[]", ivar.name), "element", Hold::Element, None),
                _ => INTERIOR,
            };
            self.links[first_link..].iter_mut().for_each(|link| link.is_managed = ivar.is_managed);
            if indirect != INTERIOR {
                self.links[indirect as usize].is_opaque = !ivar.is_managed && !ivar.mentions_objects;
            }
            words.fill(Field { direct, indirect });
        }
        self.names.push(class.names);
        let index = self.add(self.names.len() as u32 - 1, 0, Field { direct: elements, indirect: elements }, "", None);
        (self.plans[index].fields, self.plans[index].is_counted) = (fields, class.is_counted);
        index
    }

    /// An index into [`Self::plans`]. The allocation may be half made, and hold anything.
    pub fn of(&mut self, process: &dyn Process, allocation: &Allocation, words: &[usize]) -> u32 {
        // These bits keep the kinds of key apart.
        const CODE: usize = 1 << 63;
        const CLASS: usize = 1 << 62;
        let word = |index: usize| words.get(index).map_or(0, |word| word & !(CODE | CLASS));
        let for_class = |plans: &mut Self, class| match process.describe(class) {
            Some(class) => plans.for_class(class),
            None => plans.add(UNKNOWN_CLASS, 0, NO_FIELD, "", None),
        };
        let index = match allocation.kind {
            Kind::Block => self.remembered(word(BLOCK_CODE) | CODE, &|plans| plans.for_block(word(BLOCK_CODE))),
            Kind::Variable => self.remembered(CODE | CLASS, &Self::for_variable),
            Kind::Instance | Kind::FoundationInstance => self.remembered(word(0), &|plans| {
                let class = process.visible_class(word(0)).unwrap_or(0);
                plans.remembered(class | CLASS, &|plans| for_class(plans, class))
            }),
        };
        index as u32
    }
}
