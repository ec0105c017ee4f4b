//! Property attribute strings, such as `T@"NSString",C,N,V_name`.
//!
//! Attributes are separated by commas. Each is a one-character name, or a longer one in quotes,
//! followed by its value.

#![forbid(unsafe_code)]

use std::iter;

use super::encoding;

/// The name and value of each attribute. It stops at a quoted name that is never closed.
pub fn parse(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = text;
    // A malformed type may have been read to the end of the text. Reading another could be too,
    // and the time would be quadratic.
    let mut types_are_sound = true;
    iter::from_fn(move || {
        rest = &rest[rest.iter().position(|&byte| byte != b',')?..];
        let (name, value) = split_name(rest)?;
        let mut after_type = value;
        if name == b"T" && types_are_sound && encoding::skip_type(&mut after_type).is_err() {
            types_are_sound = false;
            after_type = value;
        }
        let comma = after_type.iter().position(|&byte| byte == b',');
        rest = &after_type[comma.unwrap_or(after_type.len())..];
        Some((name, &value[..value.len() - rest.len()]))
    })
}

fn split_name(attribute: &[u8]) -> Option<(&[u8], &[u8])> {
    let Some(quoted) = attribute.strip_prefix(b"\"") else {
        return attribute.split_at_checked(1);
    };
    let length = quoted.iter().position(|&byte| byte == b'"')?;
    Some((&quoted[..length], &quoted[length + 1..]))
}

/// The attribute string that holds these names and values.
pub fn join<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Vec<u8> {
    let mut text = Vec::new();
    for (name, value) in pairs {
        if !text.is_empty() {
            text.push(b',');
        }
        let bare = name.len() == 1 && name != b",";
        let quote: &[u8] = if bare { b"" } else { b"\"" };
        for piece in [quote, name, quote, value] {
            text.extend_from_slice(piece);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pairs(text: &str) -> Vec<(&str, &str)> {
        let utf8 = |bytes| str::from_utf8(bytes).unwrap();
        parse(text.as_bytes()).map(|(name, value)| (utf8(name), utf8(value))).collect()
    }

    #[test]
    fn splits_names_from_values() {
        assert_eq!(
            pairs(r#"T@"NSString",C,GisOn,V_name,?"#),
            [("T", r#"@"NSString""#), ("C", ""), ("G", "isOn"), ("V", "_name"), ("?", "")]
        );
        assert_eq!(pairs(""), []);
        assert_eq!(pairs(",,N,,"), [("N", "")]);
    }

    #[test]
    fn commas_inside_a_type_belong_to_it() {
        for ty in ["![16,16f]", "{Map<int, ','>=i}", r#"@"A<B,C>""#, "", "^"] {
            assert_eq!(pairs(&format!("T{ty},N")), [("T", ty), ("N", "")]);
        }
    }

    #[test]
    fn long_names_are_quoted() {
        assert_eq!(pairs(r#"N,"a,b"c"#), [("N", ""), ("a,b", "c")]);
        assert_eq!(pairs(r#"N,"open"#), [("N", "")]);
        let both: [(&[u8], &[u8]); 2] = [(b"T", b"i"), (b"long", b"value")];
        assert_eq!(join(both.into_iter()), br#"Ti,"long"value"#);
    }

    #[test]
    fn a_malformed_type_ends_at_the_next_comma() {
        assert_eq!(pairs("T{open,N"), [("T", "{open"), ("N", "")]);
        assert_eq!(parse(&b"T{,".repeat(300_000)).count(), 300_000);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn parse_undoes_join(given in prop::collection::vec(("[A-S,]{0,3}", "[a-z_:\"{]{0,5}"), 0..6)) {
            let given = given.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes()));
            prop_assert!(parse(&join(given.clone())).eq(given));
        }
    }
}
