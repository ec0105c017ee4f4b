//! Where each kind of object holds what it owns.

use super::collections::{self, Collection};
use crate::diagnostics::for_each_class;
use crate::diagnostics::peek::WORD;
use crate::model::ivar::Ownership;
use crate::model::{ClassRef, Counting, Ivar, Property, Runtime, attributes, encoding};
use crate::sys::{Map, Text, new_map};

/// One way in which the objects of a class, or the blocks with the same code, own something.
pub struct Link {
    /// What follows the holder's name in a path, such as `._child`.
    pub suffix: String,
    pub via: &'static str,
    pub is_inferred: bool,
    /// A block's function.
    pub code: Option<usize>,
}

/// Each `u32` that is not a name is an index into [`Plans::links`].
pub struct Plan {
    /// An index into [`Plans::names`].
    pub name: u32,
    /// False for a class that overrides counting, and so may not use the count word.
    pub is_counted: bool,
    /// Offsets of references.
    pub words: Vec<(usize, u32)>,
    pub collection: Option<Collection>,
    /// For captures, elements, or a variable's value.
    pub contents: u32,
    pub associations: u32,
}

/// The names before those of classes.
pub const BLOCK: u32 = 0;
pub const VARIABLE: u32 = 1;
const UNKNOWN_CLASS: u32 = 2;

pub struct Plans {
    pub names: Vec<String>,
    pub links: Vec<Link>,
    /// Every class that exists, by address, with the class that a program sees for it.
    classes: Map<usize, ClassRef>,
    /// By class, by block function, or by name.
    made: Map<usize, Plan>,
}

fn is_backed_by(property: &Property, ivar: &[u8]) -> bool {
    let attribute = |wanted| attributes::parse(property.attributes().bytes()).find(|&(name, _)| name == wanted);
    let name = property.name.bytes();
    // The oldest formats do not name the ivar.
    let has_usual_name = ivar == name || ivar.strip_prefix(b"_") == Some(name);
    let is_its_ivar = attribute(b"V").map_or(has_usual_name, |(_, named)| named == ivar);
    is_its_ivar && (attribute(b"&").is_some() || attribute(b"C").is_some())
}

/// The offsets of an ivar that is an object or an array of them.
fn object_words(ivar: &Ivar) -> impl Iterator<Item = usize> {
    let types = ivar.types.map_or(&b""[..], Text::bytes);
    let element = types.iter().find(|&&byte| byte != b'[' && !byte.is_ascii_digit());
    let size = if element == Some(&b'@') { encoding::layout_of(types).map_or(WORD, |layout| layout.size) } else { 0 };
    (ivar.offset() as usize..ivar.offset() as usize + size).step_by(WORD)
}

impl Plans {
    #[cold]
    pub fn new(runtime: &mut Runtime) -> Self {
        let names = ["block", "__block variable", "(unknown class)"].map(String::from).into();
        let mut classes = new_map();
        for_each_class(runtime, &mut |_, class| _ = classes.insert(class.address(), class.visible()));
        Self { names, links: Vec::new(), classes, made: new_map() }
    }

    fn link(&mut self, suffix: &str, via: &'static str, is_inferred: bool, code: Option<usize>) -> u32 {
        self.links.push(Link { suffix: suffix.to_owned(), via, is_inferred, code });
        self.links.len() as u32 - 1
    }

    fn remembered(&mut self, key: usize, make: &dyn Fn(&mut Self) -> Plan) -> &Plan {
        if !self.made.contains_key(&key) {
            let plan = make(self);
            self.made.insert(key, plan);
        }
        &self.made[&key]
    }

    fn without_ivars(&mut self, name: u32, via: &'static str, code: Option<usize>) -> Plan {
        Plan {
            name,
            is_counted: name != UNKNOWN_CLASS,
            words: Vec::new(),
            collection: None,
            contents: self.link("", via, false, code),
            associations: self.link(".(association)", "association", false, code),
        }
    }

    pub fn of_variable(&mut self) -> &Plan {
        self.remembered(VARIABLE as usize, &|plans| plans.without_ivars(VARIABLE, "variable", None))
    }

    pub fn of_block(&mut self, code: usize) -> &Plan {
        // A block that is half made may have anything there; the top bit keeps it from other keys.
        self.remembered(code | 1 << 63, &|plans| plans.without_ivars(BLOCK, "capture", Some(code)))
    }

    /// `isa` need not be a class.
    pub fn of_instance(&mut self, runtime: &Runtime, isa: usize) -> &Plan {
        match self.classes.get(&isa) {
            Some(&class) => self.remembered(class.address(), &|plans| plans.for_class(runtime, class)),
            None => self.remembered(UNKNOWN_CLASS as usize, &|plans| plans.without_ivars(UNKNOWN_CLASS, "", None)),
        }
    }

    #[cold]
    fn for_class(&mut self, runtime: &Runtime, class: ClassRef) -> Plan {
        let mut words = Vec::new();
        for state in class.ancestry().map(|class| class.state(runtime)) {
            for (ivar, name) in state.ivars().filter_map(|ivar| Some((ivar, ivar.name?))) {
                let has_retaining_property = || state.properties().any(|property| is_backed_by(property, name.bytes()));
                let link = match ivar.ownership() {
                    Ownership::Strong => self.link(&format!(".{name}"), "ivar", false, None),
                    Ownership::Unknown if has_retaining_property() => {
                        self.link(&format!(".{name}"), "property", true, None)
                    }
                    _ => continue,
                };
                words.extend(object_words(ivar).map(|offset| (offset, link)));
            }
        }
        self.names.push(class.to_string());
        Plan {
            name: self.names.len() as u32 - 1,
            is_counted: class.flags().counting() != Counting::Custom,
            words,
            collection: collections::recognize(runtime, class),
            contents: self.link("[]", "element", true, None),
            associations: self.link(".(association)", "association", false, None),
        }
    }
}
