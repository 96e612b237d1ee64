//! Patterns for label keys.

use std::{iter::Peekable, ops::RangeInclusive, str::Chars};

/// A pattern for a whole key. `*` and `?` match no `/`, `[a-z]` and `[^a]` are classes, and `\` escapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Glob(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    AnyRun,
    One { ranges: Vec<RangeInclusive<char>>, negated: bool },
}

impl Glob {
    /// What a valid one looks like, for messages.
    pub const EXPECTED: &str = r"must be a pattern such as team-*, with each [class] closed and no \ at its end";

    /// Nothing for an empty or malformed pattern.
    pub fn parse(pattern: &str) -> Option<Self> {
        let single = |c: char, negated| Piece::One { ranges: vec![c..=c], negated };
        let (mut rest, mut pieces) = (pattern.chars().peekable(), Vec::new());
        while let Some(next) = rest.next() {
            pieces.push(match next {
                '*' => Piece::AnyRun,
                '?' => single('/', true),
                '[' => class(&mut rest)?,
                '\\' => single(rest.next()?, false),
                literal => single(literal, false),
            });
        }
        (!pieces.is_empty()).then_some(Self(pieces))
    }

    pub fn matches(&self, key: &str) -> bool {
        let key: Vec<char> = key.chars().collect();
        // Tracks every prefix of the key that the pieces so far can match, so that no pattern is slow.
        let mut matched = vec![false; key.len() + 1];
        matched[0] = true;
        for piece in &self.0 {
            match piece {
                Piece::AnyRun => {
                    for (at, c) in key.iter().enumerate() {
                        matched[at + 1] |= matched[at] && *c != '/';
                    }
                }
                Piece::One { ranges, negated } => {
                    for (at, c) in key.iter().enumerate().rev() {
                        matched[at + 1] = matched[at] && ranges.iter().any(|range| range.contains(c)) != *negated;
                    }
                    matched[0] = false;
                }
            }
        }
        matched[key.len()]
    }
}

/// Reads what follows a `[`.
fn class(rest: &mut Peekable<Chars>) -> Option<Piece> {
    let member = |rest: &mut Peekable<Chars>| match rest.next()? {
        '-' | ']' => None,
        '\\' => rest.next(),
        other => Some(other),
    };
    let (negated, mut ranges) = (rest.next_if_eq(&'^').is_some(), Vec::new());
    while ranges.is_empty() || rest.next_if_eq(&']').is_none() {
        let low = member(rest)?;
        let high = if rest.next_if_eq(&'-').is_some() { member(rest)? } else { low };
        ranges.push(low..=high);
    }
    Some(Piece::One { ranges, negated })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_keys() {
        let table: [(&str, &[&str], &[&str]); 7] = [
            ("team", &["team"], &["teams", "a-team", ""]),
            ("team-*", &["team-", "team-x.y"], &["team", "team-a/b"]),
            ("*.io/*", &["a.io/b"], &["a.io", "a.io/b/c"]),
            ("a?c", &["abc"], &["a/c", "ac"]),
            ("[a-cx]1", &["b1", "x1"], &["d1", "-1"]),
            ("[^a]", &["b"], &["a", "bb"]),
            (r"a\*[\]]", &["a*]"], &["ab]"]),
        ];
        for (pattern, matching, others) in table {
            let glob = Glob::parse(pattern).unwrap();
            assert!(matching.iter().all(|key| glob.matches(key)), "{pattern} misses one of {matching:?}");
            assert!(!others.iter().any(|key| glob.matches(key)), "{pattern} matches one of {others:?}");
        }
        assert!(!Glob::parse(&format!("{}b", "*a".repeat(100))).unwrap().matches(&"a".repeat(300)));
    }

    #[test]
    fn malformed_patterns_are_refused() {
        for pattern in ["", "cost-[a", "[]", "[^]", "[a-]", "[-a]", "a\\"] {
            assert_eq!(Glob::parse(pattern), None, "{pattern}");
        }
    }
}
