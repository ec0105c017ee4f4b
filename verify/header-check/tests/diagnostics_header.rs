//! The checked-in `<objc/diagnostics.h>` is what cbindgen makes. `make diagnostics-header` rewrites it.

use cbindgen::{Builder, Config, DocumentationStyle, Language};
use std::fs;

const HEADER: &str = "../../include/objc/diagnostics.h";

const OPENING: &str = r#"/* Lets a program, such as a test, turn diagnostics on and ask what they found.
 * Made by cbindgen: edit src/api/diagnostics.rs and run `make diagnostics-header`. */
#ifndef OBJC_RS_DIAGNOSTICS_H
#define OBJC_RS_DIAGNOSTICS_H

#include "Availability.h"

OBJC_RS_BEGIN_DECLS"#;

#[test]
fn the_header_is_current() {
    let config = Config {
        language: Language::C,
        header: Some(OPENING.to_owned()),
        trailer: Some("OBJC_RS_END_DECLS\n\n#endif".to_owned()),
        no_includes: true,
        documentation_style: DocumentationStyle::Doxy,
        ..Config::default()
    };
    let mut made = Vec::new();
    Builder::new().with_config(config).with_src("../../src/api/diagnostics.rs").generate().unwrap().write(&mut made);
    if std::env::var_os("REWRITE_HEADER").is_some() {
        fs::write(HEADER, &made).unwrap();
    }
    assert!(fs::read(HEADER).unwrap() == made, "{HEADER} is out of date: run `make diagnostics-header`");
}
