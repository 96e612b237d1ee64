//! A count that may be given as a share of a total.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A count or a percentage as it was written, and not necessarily valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IntOrPercent(Value);

impl IntOrPercent {
    /// What a valid one looks like, for messages.
    pub const EXPECTED: &str = "must be a whole number of 0 or more, or a percentage from 0% to 100%";

    /// The count out of `total`, or nothing if the value is invalid.
    pub fn rounded_down(&self, total: u32) -> Option<u32> {
        self.resolve(total, |hundredths| hundredths / 100)
    }

    pub fn rounded_up(&self, total: u32) -> Option<u32> {
        self.resolve(total, |hundredths| hundredths.div_ceil(100))
    }

    pub fn is_valid(&self) -> bool {
        self.rounded_down(0).is_some()
    }

    /// Whether this is `0` or `0%`, and so none of any total.
    pub fn is_zero(&self) -> bool {
        self.rounded_up(1) == Some(0)
    }

    fn resolve(&self, total: u32, round: fn(u64) -> u64) -> Option<u32> {
        let count = match &self.0 {
            Value::String(text) => {
                let digits = text.strip_suffix('%').filter(|digits| digits.bytes().all(|c| c.is_ascii_digit()))?;
                let percent = digits.parse::<u64>().ok().filter(|percent| *percent <= 100)?;
                round(percent * u64::from(total))
            }
            other => other.as_u64()?,
        };
        count.try_into().ok()
    }
}

impl From<i32> for IntOrPercent {
    fn from(count: i32) -> Self {
        Self(count.into())
    }
}

impl From<&str> for IntOrPercent {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for IntOrPercent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::String(text) => out.write_str(text),
            other => other.fmt(out),
        }
    }
}

impl JsonSchema for IntOrPercent {
    fn schema_name() -> Cow<'static, str> {
        "IntOrPercent".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-int-or-string": true})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_percentage_is_rounded() {
        let of_ten = |value: IntOrPercent| (value.rounded_down(10), value.rounded_up(10));
        assert_eq!(of_ten("25%".into()), (Some(2), Some(3)));
        assert_eq!(of_ten("100%".into()), (Some(10), Some(10)));
        assert_eq!(of_ten(25.into()), (Some(25), Some(25)));
    }

    #[test]
    fn anything_else_is_invalid() {
        for text in ["", "%", "5", "+5%", "-5%", "1.5%", "101%", " 5%", "99999999999999999999%"] {
            assert!(!IntOrPercent::from(text).is_valid(), "{text}");
        }
        assert!(!IntOrPercent::from(-1).is_valid());
    }
}
