//! Encodings taken from the compilers' output, and malformed ones.

use super::super::*;

fn parts(types: &str) -> Vec<&str> {
    signature_parts(types.as_bytes()).map(|part| str::from_utf8(part.unwrap()).unwrap()).collect()
}

fn problem(ty: &str) -> Problem {
    layout_of(ty.as_bytes()).unwrap_err().problem
}

#[test]
fn measures_and_skips_every_form() {
    for (ty, size, align) in [
        ("v", 0, 1),
        ("r^i", 8, 8),
        ("T", 16, 16),
        ("jD", 32, 16),
        ("Ajf", 8, 8),
        ("![32,32f]", 32, 32),
        ("[3[5s]]", 30, 2),
        ("{Em=}", 0, 1),
        ("{F=c[0i]}", 4, 4),
        ("(Odd=[5c]i)", 8, 4),
        ("b72I3", 1, 4),
        ("b87I10", 3, 4),
        ("{Bits=b0I3b3I9c}", 4, 4),
        ("{Bits=b3b9c}", 4, 4),
        ("{Spill=b20b20b20}", 12, 4),
        ("{Break=b0c2b32i0b32c2i}", 12, 4),
        ("{Break=b2b0b2i}", 12, 4),
        ("{Wide=b1b40b70}", 16, 16),
        ("^{Opaque}", 8, 8),
        ("^", 8, 8),
        ("^[2]", 8, 8),
        (r#"@"Foo<P>""#, 8, 8),
        (r#"@?<@"Foo"@?i@?<v@?@>>"#, 8, 8),
        (r#"{P="a"@"Foo""b"@"c"i"d"^@"e"[2@"Foo"]"f"@"Foo"}"#, 56, 8),
        (r#"{A=""{?="a"i}""(?="c"c)"p"^"n"c}"#, 24, 8),
        ("{T<T<int (*)(int *), '='>, -2, '}'>={T<'>'>=^?}}", 8, 8),
        (r"(T<(unnamed struct at o'b.m:5:7), '\''>=is)", 4, 4),
        ("{An={<unnamed struct>=i}(<unnamed union>=c)}", 8, 4),
    ] {
        assert_eq!(layout_of(ty.as_bytes()), Ok(Layout { size, align }), "{ty}");
        assert_eq!(parts(ty), [ty]);
    }
}

#[test]
fn an_unnamed_bit_field_aligns_its_record_only_on_aarch64() {
    let align = if cfg!(target_arch = "aarch64") { 4 } else { 1 };
    assert_eq!(layout_of(b"{Z=cb32i0}"), Ok(Layout { size: 4, align }));
    assert_eq!(layout_of(br#"{U="a"c""b8i3}"#).unwrap().align, align);
}

#[test]
fn says_when_the_size_was_left_out() {
    for ty in ["{Opaque}", "?", "{S=cA{S3}}"] {
        assert_eq!(problem(ty), Problem::UnknownSize, "{ty}");
        assert!(measure(ty.as_bytes()).is_ok(), "{ty}");
    }
    for ty in [" ", "[2]", r#"{V="v""i"i}"#] {
        assert_eq!(measure(ty.as_bytes()), Err(Problem::UnknownSize), "{ty}");
    }
}

#[test]
fn refuses_malformed_text() {
    for ty in ["", "{S", "{S=i", "[2i", "@\"Foo", "@?<v", "![16", "b", "j"] {
        assert_eq!(problem(ty), Problem::Truncated, "{ty}");
    }
    for (ty, byte) in [("x", b'x'), ("[i]", b'i'), ("{S=i)", b')'), ("j@", b'@')] {
        assert_eq!(problem(ty), Problem::Unexpected(byte), "{ty}");
    }
    assert_eq!(problem("![16,3f]"), Problem::BadAlignment);
    for ty in [
        "[99999999999999999999c]",
        "[4294967296[4294967296c]]",
        "{S=[18446744073709551615c]c}",
        "{S=b18446744073709551615i1}",
    ] {
        assert_eq!(problem(ty), Problem::TooLarge, "{ty}");
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [("^", ""), ("[1", "]"), ("{a=", "}"), ("@?<", ">")] {
        let nested = |depth| format!("{}i{}", open.repeat(depth), close.repeat(depth));
        assert!(layout_of(nested(MAX_DEPTH).as_bytes()).is_ok());
        assert_eq!(problem(&nested(MAX_DEPTH + 1)), Problem::TooDeep);
        assert_eq!(problem(&nested(100_000)), Problem::TooDeep);
    }
}

#[test]
fn a_message_quotes_the_encoding_on_one_line() {
    let message = |ty: &[u8]| layout_of(ty).unwrap_err().to_string();
    assert_eq!(message(b"{S=i\n}"), r#"type encoding "{S=i\n}" has an unexpected '\n'"#);
    assert!(message(&[b'^'; 9999]).ends_with("^^...\" nests more than 128 levels deep"));
}

#[test]
fn splits_signatures() {
    assert_eq!(parts("Vv24@0:8nO@16"), ["Vv", "@", ":", "nO@"]);
    assert_eq!(parts("v@:{P=dd}"), ["v", "@", ":", "{P=dd}"]);
    assert_eq!(parts("i12@+8:+12c-4"), ["i", "@", ":", "c"]);
    assert_eq!(parts("v0@0:0i16i123"), ["v", "@", ":", "i", "i"]);
    assert!(parts("").is_empty());
    let broken: Vec<_> = signature_parts(b"v}i").map(|part| part.is_ok()).collect();
    assert_eq!(broken, [true, false]);
}

#[test]
fn finds_the_vectors_that_clang_leaves_out() {
    assert_eq!(parts("24@0:8@?16"), ["", "@", ":", "@?"]);
    assert_eq!(parts("v32@0:816"), ["v", "@", ":", ""]);
    assert_eq!(parts("v24@?08"), ["v", "@?", ""]);
    assert_eq!(parts("v120@0:8*162488^104d112"), ["v", "@", ":", "*", "", "", "^", "d"]);
}

#[test]
fn compares_signatures() {
    for (a, b, same) in [
        ("v24@0:8r*16", "Vv@:^C", true),
        ("B@:^B", "c@:*", true),
        (r#"@"A"@:@?<v@?>"#, "@@:@?", true),
        ("v^{Z=ii}^^{Y}", "v^r{Z}^^{Y=c}", true),
        (r#"{P="a"@"b"b8I3}"#, "{P=@b3}", true),
        ("v@:i", "v@:I", false),
        ("v@:", "v@:i", false),
        ("@", "@?", false),
        ("*", "^i", false),
        ("^{A}", "^{B}", false),
        ("{A=i}", "{A=ii}", false),
        ("{A=i}", "(A=i)", false),
        ("{A=i}", "{A}", false),
        ("[2i]", "[3i]", false),
        ("v{", "v{", false),
    ] {
        assert_eq!(same_signature(a.as_bytes(), b.as_bytes()), same, "{a} {b}");
        assert_eq!(same_signature(b.as_bytes(), a.as_bytes()), same, "{b} {a}");
    }
}

#[test]
fn strips_extended_signatures() {
    let extended = br#"@"A"32@0:8@?<@"B"@?<v>>16^@"<P>"24"#;
    assert_eq!(without_class_names(extended), b"@32@0:8@?16^@24");
    assert_eq!(without_class_names(br#"@"A"x@"B""#), br#"@x@"B""#);
}
