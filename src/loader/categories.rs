//! Attaches all of an image's categories on one class together, so that the class's subclasses and
//! protocols are gone through once, however many there are.

use super::draft::{Members, Side};
use crate::edit::methods;
use crate::model::{ClassRef, Protocol, Runtime, memo};
use crate::sys::Map;

#[derive(Default)]
pub struct Categories {
    /// In the order of each class's first category.
    by_class: Vec<(ClassRef, Vec<Members>)>,
    indexes: Map<ClassRef, usize>,
}

impl Categories {
    pub fn add(&mut self, class: ClassRef, category: Members) {
        let index = *self.indexes.entry(class).or_insert_with(|| {
            self.by_class.push((class, Vec::new()));
            self.by_class.len() - 1
        });
        self.by_class[index].1.push(category);
    }

    pub fn attach(self, runtime: &mut Runtime) {
        for (class, categories) in self.by_class {
            extend(runtime, class, categories.iter().map(|category| category.instance_side));
            extend(runtime, class.metaclass(), categories.iter().map(|category| category.class_side));
            adopt(runtime, class, categories.iter().flat_map(|category| category.protocols.iter().copied()));
        }
    }
}

fn extend(runtime: &mut Runtime, half: ClassRef, sides: impl Iterator<Item = Side> + Clone) {
    let properties = sides.clone().map(|side| side.properties).filter(|list| !list.is_empty());
    half.state_mut(runtime).properties.extend(properties);
    let lists: Vec<_> = sides.map(|side| side.methods).collect();
    methods::add_lists(runtime, half, &lists);
}

/// Both the new protocols and the class's are canonical, so their addresses tell them apart.
fn adopt(runtime: &mut Runtime, class: ClassRef, protocols: impl Iterator<Item = Protocol> + Clone) {
    let mut new: Map<usize, ()> = protocols.clone().map(|protocol| (protocol.address(), ())).collect();
    if new.is_empty() {
        return;
    }
    memo::forget_all(runtime);
    let adopted = &mut class.state_mut(runtime).protocols;
    adopted.iter().for_each(|protocol| _ = new.remove(&protocol.address()));
    adopted.extend(protocols.filter(|protocol| new.remove(&protocol.address()).is_some()));
}
