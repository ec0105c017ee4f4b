//! What the readers of all formats share: the locks, the image, and the drafts made so far.

use super::draft::{ClassDraft, Draft, Reference};
use super::{announcement, arrival::Arrivals, waiting};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::edit::traits;
use crate::model::selector::Selectors;
use crate::model::{ClassRef, List, Object, Runtime, literals};
use crate::sys::image::{self, Image};
use crate::sys::{Text, fatal, warning};

#[repr(C)]
pub struct ConstantString {
    _isa_and_contents: [usize; 4],
}

pub struct Reader {
    pub selectors: Selectors,
    pub runtime: Runtime,
    pub dialect: Dialect,
    image: Option<Image>,
    drafts: Vec<(Option<Reference>, Draft)>,
    /// The names of classes that another image defines too, as that image stores them.
    duplicates: Vec<Text<'static>>,
    last_constant_class: Option<ClassRef>,
    /// The words from which the image's code loads classes, in formats that have them.
    pub class_references: List<Option<ClassRef>>,
}

impl Reader {
    /// `address` is in the image, which is made to stay mapped. `format` says whose format it has.
    pub fn begin(address: usize, format: Dialect) -> Self {
        let image = Image::pin(address);
        let dialect = image.as_ref().map(|image| format.in_image(image)).unwrap_or_default();
        let mut runtime = Runtime::lock();
        if dialect.join_process() {
            traits::refresh_nsobject(&mut runtime);
        }
        let selectors = Selectors::lock();
        Self {
            selectors,
            runtime,
            dialect,
            image,
            drafts: Vec::new(),
            duplicates: Vec::new(),
            last_constant_class: None,
            class_references: List::default(),
        }
    }

    /// Whether this image is the one to load a class that it lists. The dynamic linker binds a
    /// class's symbol to its first definition, so the class may belong to another image. Its name
    /// tells which: unlike the class, that is never copied into an executable.
    pub fn defines(&mut self, class: ClassRef, name: Text<'static>) -> bool {
        let is_foreign = self.image.as_ref().is_some_and(|image| !image.contains(name.address()));
        if is_foreign {
            self.duplicates.push(name);
        }
        !is_foreign && !class.is_registered()
    }

    /// For a class whose superclass is a weak import that nothing defines.
    pub fn add_absent(&mut self, class: ClassRef) {
        waiting::declare_absent(&mut self.runtime, class);
    }

    pub fn add(&mut self, class: Reference, draft: Draft) {
        self.drafts.push((Some(class), draft));
    }

    pub fn add_class(&mut self, superclass: Option<Reference>, class: ClassDraft) {
        self.drafts.push((superclass, Draft::Subclass(Box::new(class))));
    }

    /// Call after adding the file's own categories.
    pub fn reorder_early_categories(&mut self) {
        if !self.dialect.has(Behaviour::EarliestCategoryWins) {
            return;
        }
        for index in 0..self.drafts.len() {
            if let Draft::Subclass(class) = &self.drafts[index].1 {
                let name = class.name;
                let early = waiting::take_categories(&mut self.runtime, name);
                early.into_iter().rev().for_each(|category| self.add(Reference::Named(name), category));
            }
        }
    }

    /// Notes that the image holds `literal`. Returns false if that does not have its class yet.
    pub fn add_literal(&mut self, literal: Object) -> bool {
        literals::add(&mut self.runtime, literal);
        let class = literal.try_class();
        if let Some(class) = class.filter(|&class| self.last_constant_class.replace(class) != Some(class)) {
            self.add(Reference::At(class), Draft::Constants(Vec::new()));
        }
        class.is_some()
    }

    /// For a section of literals, each of which starts with its class or is an empty placeholder.
    pub fn add_literals(&mut self, section: List<ConstantString>) {
        // SAFETY: each is an object, or has no class and is then only used for its address.
        section.pointers().for_each(|literal| _ = self.add_literal(unsafe { Object::new(literal.cast()) }));
    }

    /// Installs what can be, and runs `+load` methods.
    pub fn finish(self) {
        let dialect = self.dialect;
        if self.install().is_some() {
            announcement::run_pending(dialect);
        }
    }

    /// Like [`Self::finish`], for one of an image's source files. A `+load` may use any class of
    /// its own file, so none runs while the image has a class that still lacks its superclass.
    pub fn finish_file(self) {
        let (image, dialect) = (self.image.clone(), self.dialect);
        let is_incomplete = |image: Image| waiting::has_orphan_in(&Runtime::lock(), &image);
        if self.install().is_some() && !image.is_some_and(is_incomplete) {
            announcement::run_pending(dialect);
        }
    }

    /// None if the image had nothing but selectors and protocols.
    fn install(self) -> Option<()> {
        let Self { selectors, mut runtime, image, drafts, mut duplicates, class_references, .. } = self;
        drop(selectors);
        let has_drafts = !drafts.is_empty();
        let mut arrivals = Arrivals::new(&mut runtime);
        drafts.into_iter().for_each(|(class, draft)| arrivals.offer(class, draft));
        duplicates.extend(arrivals.finish());
        clear_absent(&runtime, class_references);
        drop(runtime);
        for name in duplicates {
            let (first, second) =
                (image::describe(name.address()), image.as_ref().map_or(image::NO_IMAGE, |image| image.path));
            warning!("class {name} is defined in both {first} and {second}; its name finds the one in {first}");
        }
        has_drafts.then_some(())
    }
}

/// Code finds nil for an absent class, as it does for the missing import itself.
fn clear_absent(runtime: &Runtime, references: List<Option<ClassRef>>) {
    if waiting::any_is_absent(runtime) {
        for reference in references.pointers() {
            // SAFETY: references are writable, and no code of their image has run yet.
            unsafe {
                if reference.read().is_some_and(|class| waiting::is_absent(runtime, class)) {
                    reference.write(None);
                }
            }
        }
    }
}

#[cold]
pub fn stop_at_unknown_version(address: usize, entry_point: &str, version: u64) -> ! {
    let image = image::describe(address);
    fatal!("{image} has Objective-C metadata of version {version}, which {entry_point} cannot read")
}
