//! Random C types, held against what clang and gcc say of them.

use std::fmt::Write as _;
use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::super::*;

const TYPES_PER_RUN: usize = 400;

const SCALARS: &[&str] = &[
    "char",
    "_Bool",
    "unsigned short",
    "int",
    "long",
    "__int128",
    "float",
    "float",
    "double",
    "double",
    "long double",
    "_Complex short",
    "_Complex float",
    "_Complex long double",
    "id",
    "const char *",
    "Function",
    "struct Opaque *",
];
const ONLY_CLANG: &[&str] = &["_Atomic short", "_Atomic(_Complex float)", "Block"];
const ONLY_GCC: &[&str] = &["Vector8", "Vector16"];
const BIT_FIELD_STORAGE: &[(&str, u32)] = &[("char", 8), ("short", 16), ("unsigned", 32), ("long", 64)];

const PRELUDE: &str = "
    int printf(const char *, ...);
    struct Opaque;
    typedef int (*Function)(int);
    typedef short Vector8 __attribute__((vector_size(8)));
    typedef float Vector16 __attribute__((vector_size(16)));
    #ifdef __clang__
    typedef void (^Block)(int);
    #endif
";

#[derive(Clone, Debug)]
enum CType {
    Named(&'static str),
    Pointer(Box<CType>),
    Record(&'static str, Vec<Field>),
}

#[derive(Clone, Debug)]
enum Field {
    Plain(CType),
    Array(CType, u32),
    Bits(&'static str, u32),
}

fn c_type(scalars: Vec<&'static str>) -> impl Strategy<Value = CType> {
    let bits = select(BIT_FIELD_STORAGE)
        .prop_flat_map(|(name, most)| (0..=most).prop_map(move |width| Field::Bits(name, width)));
    let named = select(scalars).prop_map(CType::Named);
    named.prop_recursive(3, 24, 3, move |inner| {
        let field = prop_oneof![
            5 => inner.clone().prop_map(Field::Plain),
            2 => (inner.clone(), 1..4u32).prop_map(|(ty, count)| Field::Array(ty, count)),
            2 => bits.clone(),
        ];
        let keyword = select(&["struct", "struct", "union"]);
        prop_oneof![
            1 => inner.prop_map(|ty| CType::Pointer(Box::new(ty))),
            8 => (keyword, prop::collection::vec(field, 1..5))
                .prop_map(|(keyword, fields)| CType::Record(keyword, fields)),
        ]
    })
}

fn spell(ty: &CType) -> String {
    match ty {
        CType::Named(name) => name.to_string(),
        CType::Pointer(pointee) => format!("{} *", spell(pointee)),
        CType::Record(keyword, fields) => {
            let fields = fields.iter().enumerate().map(|(index, field)| match field {
                Field::Plain(ty) => format!("{} f{index};", spell(ty)),
                Field::Array(ty, count) => format!("{} f{index}[{count}];", spell(ty)),
                // With no name anywhere a record would be empty, which conventions treat apart.
                Field::Bits(name, 0) => format!("{name} : 0; char f{index};"),
                Field::Bits(name, width) => format!("{name} f{index} : {width};"),
            });
            format!("{keyword} {{ {} }}", fields.collect::<String>())
        }
    }
}

/// The same types on every run.
fn sample(extra_scalars: &[&'static str]) -> Vec<CType> {
    let mut runner = TestRunner::new(super::seeded(1));
    let strategy = c_type([SCALARS, extra_scalars].concat());
    (0..TYPES_PER_RUN).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// A program that prints a line for each type: its encoding, size, alignment, and the offsets of
/// its fields, with `-` for a bit-field.
fn program(types: &[CType]) -> String {
    let (mut source, mut main) = (PRELUDE.to_string(), String::new());
    for (n, ty) in types.iter().enumerate() {
        let spelling = spell(ty);
        writeln!(source, "typedef {spelling} T{n};").unwrap();
        write!(main, r#"printf("%s %zu %zu", @encode(T{n}), sizeof(T{n}), _Alignof(T{n}));"#).unwrap();
        if let CType::Record(_, fields) = ty {
            for (index, field) in fields.iter().enumerate() {
                let offset = format!(r#"printf(" %zu", __builtin_offsetof(T{n}, f{index}));"#);
                main += match field {
                    Field::Bits(_, 0) => r#"printf(" - -");"#,
                    Field::Bits(..) => r#"printf(" -");"#,
                    _ => &offset,
                };
            }
        }
        main += "printf(\"\\n\");\n";
    }
    format!("{source} int main(void) {{ {main} return 0; }}")
}

fn output_of(command: &mut Command) -> String {
    let output = (command.output()).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {errors}");
    String::from_utf8(output.stdout).unwrap()
}

fn clang() -> Command {
    let finder = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/newest-clang.sh");
    let mut clang = Command::new(output_of(&mut Command::new(finder)).trim());
    clang.args(["-w", "-fblocks", "-fobjc-runtime=gcc"]);
    clang
}

/// Compiles the program for `types`, runs it, and returns what it prints.
fn report(mut compiler: Command, types: &[CType]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) = (folder.path().join("types.m"), folder.path().join("types"));
    fs::write(&source, program(types)).unwrap();
    output_of(compiler.arg(source).arg("-o").arg(&binary));
    let report = output_of(&mut Command::new(binary));
    assert_eq!(report.lines().count(), types.len());
    report
}

fn check_layouts(report: &str) {
    for line in report.lines() {
        let mut words = line.split(' ');
        let mut ty = words.next().unwrap().as_bytes();
        let [size, align] = [(); 2].map(|()| words.next().unwrap().parse().unwrap());
        assert_eq!(layout_of(ty), Ok(Layout { size, align }), "{line}");
        assert!(signature_parts(ty).eq([Ok(ty)]), "{line}");
        let Ok(mut record) = RecordLayout::open(&mut ty) else {
            continue;
        };
        for expected in words {
            let offset = record.next_member(&mut ty).unwrap().unwrap().offset;
            assert!(expected == "-" || expected == offset.to_string(), "{line}");
        }
        assert_eq!(record.finish(), Ok(Layout { size, align }), "{line}");
    }
}

#[test]
#[ignore = "needs an Objective-C compiler, which `make test` installs"]
fn layouts_match_clang() {
    check_layouts(&report(clang(), &sample(ONLY_CLANG)));
}

#[test]
#[ignore = "needs an Objective-C compiler, which `make test` installs"]
fn layouts_match_gcc() {
    let mut gcc = Command::new("gcc");
    gcc.arg("-w");
    check_layouts(&report(gcc, &sample(ONLY_GCC)));
}
