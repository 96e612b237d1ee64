//! Kubernetes' rules for names and labels.

/// The longest DNS label, and the longest label value.
pub const LABEL_LIMIT: usize = 63;
const SUBDOMAIN_LIMIT: usize = 253;

/// A syntax that Kubernetes demands of some text.
#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    DnsLabel,
    /// A DNS label that starts with a letter (RFC 1035).
    ServiceName,
    DnsSubdomain,
    /// A DNS subdomain that also fits in a label's value.
    ShortSubdomain,
    LabelKey,
    LabelValue,
}

impl Syntax {
    pub fn allows(self, text: &str) -> bool {
        let short = text.len() <= LABEL_LIMIT;
        match self {
            Self::DnsLabel => short && is_dns_part(text),
            Self::ServiceName => Self::DnsLabel.allows(text) && text.starts_with(|c: char| c.is_ascii_lowercase()),
            Self::DnsSubdomain => text.len() <= SUBDOMAIN_LIMIT && text.split('.').all(is_dns_part),
            Self::ShortSubdomain => short && Self::DnsSubdomain.allows(text),
            Self::LabelKey => {
                let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
                prefix.is_none_or(|prefix| Self::DnsSubdomain.allows(prefix))
                    && !name.is_empty()
                    && Self::LabelValue.allows(name)
            }
            Self::LabelValue => text.is_empty() || (short && is_word(text, u8::is_ascii_alphanumeric, b"-_.")),
        }
    }

    /// What would be right, for messages.
    pub fn expected(self) -> &'static str {
        match self {
            Self::DnsLabel => "must be 1 to 63 lower-case letters, digits and inner '-'",
            Self::ServiceName => "must be lower-case letters, digits and inner '-', starting with a letter",
            Self::DnsSubdomain => "must be 1 to 253 lower-case letters, digits and inner '-' or '.'",
            Self::ShortSubdomain => "must be 1 to 63 lower-case letters, digits and inner '-' or '.'",
            Self::LabelKey => "must be a label key such as zone or example.com/zone",
            Self::LabelValue => "must be at most 63 letters, digits and inner '-', '_' or '.'",
        }
    }
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), b"-")
}

fn is_word(text: &str, anywhere: fn(&u8) -> bool, inside: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(anywhere)
        && bytes.last().is_some_and(anywhere)
        && bytes.iter().all(|c| anywhere(c) || inside.contains(c))
}

#[cfg(test)]
mod tests {
    use super::{Syntax::*, *};

    #[test]
    fn each_syntax_draws_its_line() {
        let (longest, too_long) = ("a".repeat(63), "a".repeat(64));
        let table: [(Syntax, &[&str], &[&str]); 6] = [
            (DnsLabel, &["a", "7-a", &longest], &["", "a.b", "A", "-a", &too_long]),
            (ServiceName, &["a7"], &["7a", "a.b"]),
            (DnsSubdomain, &["a.b-c", &too_long], &["", "a..b", "a_b", "a-.b"]),
            (ShortSubdomain, &["a.b"], &[&too_long]),
            (LabelKey, &["A_b", "example.com/a"], &["", "a/b/c", "/a", "a/", "Example.com/a"]),
            (LabelValue, &["", "A_b.c"], &["a b", "a@b", "_a", "é", &too_long]),
        ];
        for (syntax, good, bad) in table {
            assert!(good.iter().all(|text| syntax.allows(text)), "{syntax:?} refuses one of {good:?}");
            assert!(!bad.iter().any(|text| syntax.allows(text)), "{syntax:?} allows one of {bad:?}");
        }
    }
}
