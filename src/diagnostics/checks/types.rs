//! Whether a send and its method agree on what is passed.

#![forbid(unsafe_code)]

use crate::model::encoding::{same_signature, signature_parts, skip_qualifiers};

/// One letter for all the types that an override or a cast commonly swaps, to no ill effect.
fn family(mut part: &[u8]) -> Option<u8> {
    skip_qualifiers(&mut part);
    match *part.first()? {
        b'@' | b'#' | b'^' | b'*' | b'[' => Some(b'^'),
        b'B' => Some(b'c'),
        letter @ (b'c' | b'C' | b's' | b'S' | b'i' | b'I' | b'l' | b'L' | b'q' | b'Q') => {
            Some(letter.to_ascii_lowercase())
        }
        _ => None,
    }
}

/// True too if either cannot be read.
pub fn agree(sent: &[u8], own: &[u8]) -> bool {
    let parts = |types| signature_parts(types).map(Result::ok).collect::<Option<Vec<_>>>().filter(|it| it.len() >= 3);
    let (Some(sent), Some(own)) = (parts(sent), parts(own)) else { return true };
    let is_alike = |(sent, own): (&&[u8], &&[u8])| {
        same_signature(sent, own) || family(sent).is_some_and(|it| family(own) == Some(it))
    };
    sent.len() == own.len() && sent.iter().zip(&own).all(is_alike)
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn only_a_difference_in_what_is_passed_counts() {
        for (sent, own) in
            [("Q16@0:8", "q@:"), ("@24@0:8@?16", "#@:r^v"), ("Vv@:C", "v@:B"), ("v@:i", "{"), ("i@:", "")]
        {
            assert!(agree(sent.as_bytes(), own.as_bytes()), "{sent} and {own}");
        }
        for (sent, own) in [("i@:", "q@:"), ("v@:d", "v@:f"), ("v@:@", "v@:q"), ("v@:", "v@:i"), ("{A=i}@:", "{A=d}@:")]
        {
            assert!(!agree(sent.as_bytes(), own.as_bytes()), "{sent} and {own}");
        }
    }
}
