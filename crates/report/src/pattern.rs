//! Patterns, in which `*` stands for any text.

pub fn occurs_in(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

pub fn matches_whole(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)).is_some_and(|rest| occurs_in(middle, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_occurs_anywhere_and_in_order() {
        let occurs = |pattern| occurs_in(pattern, "-[View setFrame:]");
        assert!(["*", "", "View", "-[View *]", "V*set*:]"].into_iter().all(occurs));
        assert!(!["+[View", "Frame*View", "[View]"].into_iter().any(occurs));
    }

    #[test]
    fn a_whole_match_has_both_ends() {
        let matches = |pattern| matches_whole(pattern, "GSMutableArray");
        assert!(["*", "*Array", "GS*", "GSMutableArray", "G*Mut*ray", "**"].into_iter().all(matches));
        assert!(!["", "Array", "GS", "*Arra", "GSMutableA*Array"].into_iter().any(matches));
    }
}
