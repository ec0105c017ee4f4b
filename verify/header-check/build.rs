//! Turns the headers into Rust whose debug information describes every declaration.

use quote::quote;
use std::path::{Path, PathBuf};
use std::{env, fs};
use syn::{FnArg, ForeignItem, Item};

fn main() {
    println!("cargo::rerun-if-changed=../../include");
    println!("cargo::rerun-if-changed=tests/wrong.h");
    let files = fs::read_dir("../../include/objc").expect("the headers are in the checkout");
    let mut headers: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    // This one defines a constructor, and declares nothing of its own.
    headers.retain(|path| !path.ends_with("objc-apple-image.h"));
    headers.sort();
    translate(&headers, "headers.rs");
    translate(&["tests/wrong.h".into()], "wrong.rs");
}

fn translate(headers: &[PathBuf], output: &str) {
    let bindings = bindgen::builder()
        .headers(headers.iter().map(|path| path.to_string_lossy()))
        .clang_args(["-fblocks", "-I../../include"])
        .allowlist_file(r".*(include/objc/.*|tests/wrong\.h)")
        .generate_comments(false)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None)
        .generate()
        .expect("libclang parses the headers")
        .to_string();
    let file = syn::parse_file(&bindings).expect("bindgen writes valid Rust");

    let (mut fields, mut values) = (Vec::new(), Vec::new());
    let mut structs = Vec::new();
    for item in &file.items {
        match item {
            Item::ForeignMod(block) => {
                for (field, value) in block.items.iter().map(field_for) {
                    fields.push(field);
                    values.push(value);
                }
            }
            // Those with type parameters are bindgen's own.
            Item::Struct(item) if item.generics.params.is_empty() => structs.push(&item.ident),
            _ => {}
        }
    }
    // Taking each address makes the linker report a declaration that nothing defines.
    let code = quote! {
        #file
        pub struct Symbols { #(#fields),* }
        pub fn symbols() -> Symbols { Symbols { #(#values),* } }
        pub struct Structs { #(#structs: #structs),* }
    };
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join(output);
    fs::write(path, code.to_string()).unwrap();
}

/// A field that points to the declared function or variable, and its initialiser.
fn field_for(item: &ForeignItem) -> (impl quote::ToTokens + use<>, impl quote::ToTokens + use<>) {
    match item {
        ForeignItem::Fn(function) => {
            let (name, result) = (&function.sig.ident, &function.sig.output);
            let arguments = function.sig.inputs.iter().map(|argument| match argument {
                FnArg::Typed(typed) => &typed.ty,
                FnArg::Receiver(_) => unreachable!("C has no methods"),
            });
            let rest = function.sig.variadic.as_ref().map(|_| quote!(...));
            let field = quote!(#name: unsafe extern "C" fn(#(#arguments,)* #rest) #result);
            (field, quote!(#name: #name))
        }
        ForeignItem::Static(variable) => {
            let (name, ty) = (&variable.ident, &variable.ty);
            (quote!(#name: *const #ty), quote!(#name: &raw const #name))
        }
        _ => unreachable!("bindgen declares only functions and variables"),
    }
}
