use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A duration in Go's syntax, kept as the user wrote it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Duration(pub String);

impl Duration {
    /// What a valid one looks like, for messages.
    pub const EXPECTED: &str = "must be a duration of zero or more, such as 90s, 1h30m or 1.5h (the largest unit is h)";

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The length of time, unless the text is malformed or negative.
    pub fn parse(&self) -> Option<std::time::Duration> {
        // Go counts nanoseconds in 64 bits.
        let longest = std::time::Duration::from_nanos(i64::MAX.unsigned_abs());
        // kube's parser takes an empty string, or a lone sign, for zero.
        if !self.0.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let parsed: kube::core::Duration = self.0.parse().ok()?;
        let length = std::time::Duration::from(parsed);
        ((!parsed.is_negative() || length.is_zero()) && length <= longest).then_some(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_syntax_is_read_and_the_rest_refused() {
        let seconds = |text: &str| Duration(text.into()).parse().map(|length| length.as_secs());
        for (text, expected) in [("0", 0), ("90s", 90), ("1h30m", 5400), ("1.5h", 5400), ("2000000µs", 2)] {
            assert_eq!(seconds(text), Some(expected), "{text}");
        }
        for text in ["", "-", "2d", "5", "-1s", "1 h", "h", "9999999h", "9999999999999999999h"] {
            assert_eq!(seconds(text), None, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_text_panics(text in "[-+]?([0-9]{0,24}\\.?[0-9]{0,24}(ns|us|µs|ms|s|m|h|d|é)?){0,4}") {
            if let Some(length) = Duration(text).parse() {
                proptest::prop_assert!(length.as_nanos() <= u128::from(i64::MAX.unsigned_abs()));
            }
        }
    }
}
