//! Reads the types of a program's functions, variables and structs from its DWARF.

use crate::{Field, Shape};
use gimli::{AttributeValue, DwTag, EndianSlice, LittleEndian, constants as dw};
use object::{Object, ObjectSection, ObjectSymbol};
use std::collections::HashMap;
use std::error::Error;

type Reader<'a> = EndianSlice<'a, LittleEndian>;
/// An entry's offset in `.debug_info`.
type Id = usize;

/// The parts of a DWARF entry that decide a shape.
#[derive(Default)]
struct Entry {
    tag: Option<DwTag>,
    name: String,
    of_type: Option<Id>,
    bytes: u64,
    offset: u64,
    /// The length of an array.
    count: u64,
    is_float: bool,
    /// Where an inlined function or its argument is described in full.
    origin: Option<Id>,
    children: Vec<Id>,
}

/// A program that was built with debug information.
#[derive(Default)]
pub struct Program {
    entries: HashMap<Id, Entry>,
    symbols: HashMap<String, u64>,
    by_address: HashMap<u64, Id>,
    structs_by_path: HashMap<String, Id>,
    /// The functions that have code, by the name of the item that encloses them.
    by_encloser: HashMap<String, Id>,
}

impl Program {
    pub fn parse(elf: &[u8]) -> Result<Self, Box<dyn Error>> {
        let file = object::File::parse(elf)?;
        let dwarf = gimli::Dwarf::load(|section| {
            let data = file.section_by_name(section.name()).map(|found| found.data());
            data.unwrap_or(Ok(&[])).map(|bytes| Reader::new(bytes, LittleEndian))
        })?;
        let mut program = Self::default();
        for symbol in file.symbols() {
            program.symbols.insert(symbol.name()?.to_owned(), symbol.address());
        }
        let mut headers = dwarf.units();
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            program.add(unit.unit_ref(&dwarf), unit.entries_tree(None)?.root()?, "")?;
        }
        Ok(program)
    }

    fn add<'a>(
        &mut self,
        unit: gimli::UnitRef<'_, Reader<'a>>,
        node: gimli::EntriesTreeNode<'_, '_, '_, Reader<'a>>,
        scope: &str,
    ) -> gimli::Result<Id> {
        let id_of = |offset: gimli::UnitOffset| offset.to_debug_info_offset(&unit.header).map(|id| id.0);
        let reference = |value| match value {
            AttributeValue::UnitRef(offset) => id_of(offset),
            AttributeValue::DebugInfoRef(offset) => Some(offset.0),
            _ => None,
        };
        let id = id_of(node.entry().offset()).expect("units are read from .debug_info");
        let tag = node.entry().tag();
        let mut entry = Entry { tag: Some(tag), ..Entry::default() };
        let mut address = None;
        let mut attributes = node.entry().attrs();
        while let Some(attribute) = attributes.next()? {
            let value = attribute.value();
            match (attribute.name(), tag) {
                (dw::DW_AT_name, _) => entry.name = unit.attr_string(value)?.to_string_lossy().into(),
                (dw::DW_AT_type, _) => entry.of_type = reference(value),
                (dw::DW_AT_abstract_origin, _) => entry.origin = reference(value),
                (dw::DW_AT_byte_size, _) => entry.bytes = value.udata_value().unwrap_or(0),
                (dw::DW_AT_data_member_location, _) => entry.offset = value.udata_value().unwrap_or(0),
                (dw::DW_AT_count, _) => entry.count = value.udata_value().unwrap_or(0),
                (dw::DW_AT_encoding, _) => entry.is_float = value == AttributeValue::Encoding(dw::DW_ATE_float),
                (dw::DW_AT_low_pc, dw::DW_TAG_subprogram) => address = unit.attr_address(value)?,
                (dw::DW_AT_location, dw::DW_TAG_variable) => {
                    let first = value.exprloc_value().map(|code| code.operations(unit.encoding()).next());
                    if let Some(Ok(Some(gimli::Operation::Address { address: found }))) = first {
                        address = Some(found);
                    }
                }
                _ => {}
            }
        }
        self.by_address.extend(address.map(|address| (address, id)));
        if let (dw::DW_TAG_subprogram, Some(_), Some(encloser)) = (tag, address, scope.rsplit("::").nth(1)) {
            self.by_encloser.insert(encloser.to_owned(), id);
        }
        if tag == dw::DW_TAG_structure_type {
            self.structs_by_path.insert(format!("{scope}{}", entry.name), id);
        }
        let inner = match tag {
            dw::DW_TAG_compile_unit => String::new(),
            _ => format!("{scope}{}::", entry.name),
        };
        let mut children = node.children();
        while let Some(child) = children.next()? {
            entry.children.push(self.add(unit, child, &inner)?);
        }
        self.entries.insert(id, entry);
        Ok(id)
    }

    /// The type of the function or variable with this symbol; `None` if assembly defines it.
    pub fn definition(&self, symbol: &str) -> Option<Shape> {
        let Some(id) = self.by_address.get(self.symbols.get(symbol)?) else { return self.naked_function(symbol) };
        let entry = &self.entries[id];
        Some(match entry.tag {
            Some(dw::DW_TAG_subprogram) => self.function(entry.origin.map_or(entry, |id| &self.entries[&id]), 0),
            _ => self.shape(entry.of_type, 0),
        })
    }

    /// A naked function has no debug information. Each of the runtime's jumps to a function nested
    /// in it, with the return address as one more argument.
    fn naked_function(&self, name: &str) -> Option<Shape> {
        let mut shape = self.function(&self.entries[self.by_encloser.get(name)?], 0);
        if let Shape::Function { arguments, .. } = &mut shape {
            arguments.pop();
        }
        Some(shape)
    }

    /// The struct at a path such as `objc::model::Slot`.
    pub fn struct_at(&self, path: &str) -> Option<Shape> {
        Some(self.shape(Some(*self.structs_by_path.get(path)?), 0))
    }

    /// The name and type of each field of a struct.
    pub fn fields_of(&self, path: &str) -> Vec<(&str, Shape)> {
        let members = self.members(path);
        members.map(|member| (member.name.as_str(), self.shape(member.of_type, 0))).collect()
    }

    /// The name of each field of a struct of pointers, and the type to which it points.
    pub fn targets_of(&self, path: &str) -> Vec<(&str, Shape)> {
        let target = |member: &Entry| self.shape(self.entries[&member.of_type.unwrap()].of_type, 0);
        self.members(path).map(|member| (member.name.as_str(), target(member))).collect()
    }

    fn members(&self, path: &str) -> impl Iterator<Item = &Entry> {
        let id = self.structs_by_path.get(path).unwrap_or_else(|| panic!("{path} has no debug information"));
        self.children(&self.entries[id], dw::DW_TAG_member)
    }

    fn children<'a>(&'a self, entry: &'a Entry, tag: DwTag) -> impl Iterator<Item = &'a Entry> {
        entry.children.iter().map(|id| &self.entries[id]).filter(move |child| child.tag == Some(tag))
    }

    /// `pointers` counts those followed so far, since types may be recursive.
    fn shape(&self, id: Option<Id>, pointers: u32) -> Shape {
        const MOST_POINTERS: u32 = 3;
        let Some(entry) = id.map(|id| &self.entries[&id]) else { return Shape::Void };
        let bytes = entry.bytes;
        match entry.tag.unwrap() {
            dw::DW_TAG_pointer_type if pointers == MOST_POINTERS => Shape::Pointer(Shape::Void.into()),
            dw::DW_TAG_pointer_type => Shape::Pointer(self.target(entry.of_type, pointers + 1).into()),
            dw::DW_TAG_subroutine_type => self.function(entry, pointers),
            dw::DW_TAG_array_type => {
                let count = self.children(entry, dw::DW_TAG_subrange_type).map(|range| range.count).product();
                self.shape(entry.of_type, pointers).repeated(count)
            }
            _ if bytes == 0 || entry.name == "c_void" => Shape::Void,
            dw::DW_TAG_base_type if entry.is_float => Shape::Float { bytes },
            dw::DW_TAG_base_type | dw::DW_TAG_enumeration_type => Shape::Integer { bytes },
            _ => self.aggregate(entry, pointers),
        }
    }

    /// Most structs are opaque to C, and the others are compared by name.
    fn target(&self, id: Option<Id>, pointers: u32) -> Shape {
        match self.shape(id, pointers) {
            Shape::Struct { .. } => Shape::Void,
            _ if id.is_some_and(|id| self.entries[&id].name == "objc_object") => Shape::Void,
            other => other,
        }
    }

    fn function(&self, entry: &Entry, pointers: u32) -> Shape {
        let arguments = self.children(entry, dw::DW_TAG_formal_parameter);
        Shape::Function {
            arguments: arguments.map(|argument| self.shape(argument.of_type, pointers)).collect(),
            result: self.shape(entry.of_type, pointers).into(),
        }
    }

    /// A wrapper, such as `Option<NonNull<T>>` or an atomic, has the shape of what it wraps.
    fn aggregate(&self, entry: &Entry, pointers: u32) -> Shape {
        if entry.name.starts_with("Hook<") {
            let function = self.children(entry, dw::DW_TAG_template_type_parameter).next();
            return self.shape(function.and_then(|parameter| parameter.of_type), pointers);
        }
        let variants = self.children(entry, dw::DW_TAG_variant_part);
        let variants = variants.flat_map(|part| self.children(part, dw::DW_TAG_variant));
        let members = variants.chain([entry]).flat_map(|each| self.children(each, dw::DW_TAG_member));
        let mut fields: Vec<_> =
            members.flat_map(|member| self.shape(member.of_type, pointers).fields_at(member.offset)).collect();
        fields.sort_by_key(|field| field.offset);
        fields.dedup_by_key(|field| field.offset);
        match &fields[..] {
            [Field { offset: 0, shape: shape @ Shape::Pointer(_) }] if entry.bytes == 8 => shape.clone(),
            [Field { offset: 0, shape: shape @ Shape::Integer { bytes } }] if entry.bytes == *bytes => shape.clone(),
            _ => Shape::Struct { bytes: entry.bytes, fields },
        }
    }
}
