//! What holds for any text.

use proptest::prelude::*;

use super::super::*;

/// Runs of the grammar's tokens, in no sensible order.
fn token_soup() -> impl Strategy<Value = String> {
    let token = r#"[cidD@^v*?jAr }\)\]>"']|\{a=|\(a=|\{a\}|\[[0-9]|b[0-9]|@\?<|"n"|!\[16,8|[0-9]{1,20}"#;
    // A plain string would be compiled anew for each token.
    let token = prop::string::string_regex(token).expect("the pattern is valid");
    prop::collection::vec(token, 0..12).prop_map(|tokens| tokens.concat())
}

proptest! {
    #![proptest_config(super::seeded(3000))]

    #[test]
    fn whatever_is_measured_can_be_skipped(text in token_soup()) {
        if let Ok(layout) = layout_of(text.as_bytes()) {
            prop_assert!(layout.align.is_power_of_two());
            prop_assert_eq!(skip_type(&mut text.as_bytes()), Ok(()));
        }
    }

    #[test]
    fn a_signature_equals_itself_unless_malformed(text in token_soup()) {
        let text = text.as_bytes();
        let sound = signature_parts(text).all(|part| part.is_ok());
        prop_assert_eq!(same_signature(text, text), sound);
        prop_assert!(signature_parts(text).count() <= text.len());
    }

    #[test]
    fn comparison_is_symmetric(a in token_soup(), b in token_soup()) {
        let (a, b) = (a.as_bytes(), b.as_bytes());
        prop_assert_eq!(same_signature(a, b), same_signature(b, a));
    }
}
