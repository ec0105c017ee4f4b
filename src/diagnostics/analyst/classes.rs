//! What the compiler recorded about the references in a class's instances.

use crate::model::{ClassRef, Counting, Flags, Ivar, Property, Runtime, attributes, ivar};
use crate::sys::Text;
use objc_report::process::{self, Class, Ownership};

/// None unless `ivar` belongs to `property`.
fn is_retained_by(property: &Property, ivar: &[u8]) -> Option<bool> {
    let attribute = |wanted| attributes::parse(property.attributes().bytes()).find(|&(name, _)| name == wanted);
    let name = property.name.bytes();
    // The oldest formats do not name the ivar.
    let has_usual_name = ivar == name || ivar.strip_prefix(b"_") == Some(name);
    let is_its_ivar = attribute(b"V").map_or(has_usual_name, |(_, named)| named == ivar);
    let retains = attribute(b"&").is_some() || attribute(b"C").is_some();
    // A property that cannot be set says nothing by leaving out `retain`.
    (is_its_ivar && (retains || attribute(b"R").is_none())).then_some(retains)
}

fn ownership_of(ivar: &Ivar, types: &[u8], is_retained_by_property: impl Fn() -> Option<bool>) -> Ownership {
    let is_object = types.iter().find(|&&byte| byte != b'[' && !byte.is_ascii_digit()) == Some(&b'@');
    match ivar.ownership() {
        _ if !is_object => Ownership::Unknown,
        ivar::Ownership::Strong => Ownership::Strong,
        ivar::Ownership::Weak | ivar::Ownership::Unretained => Ownership::None,
        ivar::Ownership::Unknown => match is_retained_by_property() {
            Some(true) => Ownership::Property,
            Some(false) => Ownership::None,
            None => Ownership::Unknown,
        },
    }
}

#[cold]
pub fn describe(runtime: &Runtime, class: ClassRef) -> Class {
    let (mut names, mut ivars) = (Vec::new(), Vec::new());
    for class in class.ancestry() {
        let state = class.state(runtime);
        names.push(class.to_string());
        for ivar in state.ivars() {
            let (name, types) = (ivar.name.unwrap_or(Text::new(c"?")), ivar.types.map_or(&b""[..], Text::bytes));
            let by_property = || state.properties().find_map(|property| is_retained_by(property, name.bytes()));
            ivars.push(process::Ivar {
                name: name.to_string(),
                offset: ivar.offset() as usize,
                ownership: ownership_of(ivar, types, by_property),
                holds_pointers: types.contains(&b'^'),
                mentions_objects: types.contains(&b'@'),
                is_managed: class.is(Flags::HAS_CXX_DESTRUCT),
            });
        }
    }
    Class {
        names,
        ivars,
        instance_size: class.instance_size(),
        is_counted: class.flags().counting() != Counting::Custom,
    }
}
