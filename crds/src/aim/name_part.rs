use crate::names::LABEL_LIMIT;

/// Any text as a DNS label, or as nothing if it has no letter or digit. The names of existing children and the
/// paths of existing routes were made this way, so it must never change.
pub fn clean_name_part(text: &str) -> String {
    let clean = |c: char| c.to_lowercase().next().filter(char::is_ascii_alphanumeric).unwrap_or('-');
    let part: String = text.chars().map(clean).skip_while(|c| *c == '-').take(LABEL_LIMIT).collect();
    part.trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_other_character_becomes_one_dash() {
        let (long, cut) = (format!("--{}.b", "a".repeat(62)), "a".repeat(62));
        let table = [("hf://Acme/Tiny-1.5B", "hf---acme-tiny-1-5b"), ("_aéb_", "a-b"), ("./", ""), (&long, &cut)];
        for (text, expected) in table {
            assert_eq!(super::clean_name_part(text), expected);
        }
    }
}
