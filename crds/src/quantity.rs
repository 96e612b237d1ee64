//! Resource quantities, with exact arithmetic.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const NANO_DIGITS: i32 = 9;
const NANOS: i128 = 1_000_000_000;

/// A quantity as it was written: a string or a number, and not necessarily valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quantity(Value);

/// The value of a quantity, in billionths, which is Kubernetes' precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(i128);

impl Quantity {
    /// What a valid one looks like, for messages.
    pub const EXPECTED: &str = "must be a quantity such as 2, 500m or 16Gi";

    pub fn amount(&self) -> Option<Amount> {
        Amount::of_json(&self.0)
    }
}

impl From<&str> for Quantity {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<i64> for Quantity {
    fn from(count: i64) -> Self {
        Self(count.to_string().into())
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::String(text) => out.write_str(text),
            other => other.fmt(out),
        }
    }
}

impl JsonSchema for Quantity {
    fn schema_name() -> Cow<'static, str> {
        "UsherQuantity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-int-or-string": true})
    }
}

impl Amount {
    pub const ZERO: Self = Self(0);

    pub fn of_json(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    /// Reads Kubernetes' syntax. As there, anything finer than a billionth is rounded away from zero.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let number_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(number_end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let (power_of_1024, power_of_10) = scale(suffix)?;
        let scaled = digits.checked_mul(1024_i128.pow(power_of_1024))?;
        let shift = power_of_10.checked_add(NANO_DIGITS)?.checked_sub(fraction.len().try_into().ok()?)?;
        let nanos = match 10_i128.checked_pow(shift.unsigned_abs()) {
            factor if shift >= 0 => scaled.checked_mul(factor?)?,
            Some(divisor) => ceil_div(scaled, divisor),
            None => scaled.signum(),
        };
        Some(Self(if text.starts_with('-') { -nanos } else { nanos }))
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn times(self, factor: u32) -> Self {
        Self(self.0.saturating_mul(factor.into()))
    }

    /// What the API server stores of it in a pod's resources.
    pub fn rounded_up_to_thousandths(self) -> Self {
        const THOUSANDTH: i128 = NANOS / 1000;
        Self(ceil_div(self.0, THOUSANDTH).saturating_mul(THOUSANDTH))
    }

    /// Whole units, rounded up, and clamped to what fits.
    pub fn ceil(self) -> i64 {
        let units = ceil_div(self.0, NANOS);
        units.try_into().unwrap_or(if units < 0 { i64::MIN } else { i64::MAX })
    }
}

/// One spelling for each value. Stored digests are made from it, so it must never change.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("Gi", NANOS << 30), ("Mi", NANOS << 20), ("", NANOS), ("m", NANOS / 1000)];
        match units.into_iter().find(|(_, size)| self.0 % size == 0) {
            _ if self.0 == 0 => out.write_str("0"),
            Some((suffix, size)) => write!(out, "{}{suffix}", self.0 / size),
            None => write!(out, "{}n", self.0),
        }
    }
}

fn ceil_div(value: i128, divisor: i128) -> i128 {
    value.div_euclid(divisor) + i128::from(value.rem_euclid(divisor) != 0)
}

fn scale(suffix: &str) -> Option<(u32, i32)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).map(|(name, power)| (name, (power, 0)));
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip(-3..);
    match binary.chain(decimal.map(|(name, power)| (name, (0, power * 3)))).find(|(name, _)| *name == suffix) {
        Some((_, scale)) => Some(scale),
        None => Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_are_equal() {
        let pairs = [
            ("0.5", "500m"),
            ("1024Mi", "1Gi"),
            ("1e3", "1k"),
            ("+1.", "1"),
            (".5Ki", "512"),
            ("1E", "1E18"),
            ("0.1n", "1n"),
        ];
        for (left, right) in pairs {
            assert_eq!(Amount::parse(left).unwrap(), Amount::parse(right).unwrap(), "{left}");
        }
    }

    #[test]
    fn large_values_keep_their_last_digit() {
        assert!(Amount::parse("9007199254740993") > Amount::parse("9007199254740992"));
        assert_eq!(Amount::parse("7Ei").unwrap().ceil(), 7 << 60);
        assert_eq!(Amount::parse("1500m").unwrap().ceil(), 2);
        assert!(Amount::parse("-1m").unwrap() < Amount::ZERO);
    }

    #[test]
    fn malformed_text_is_refused() {
        for text in ["", "Gi", "10GB", "1 Gi", "1gi", "1.2.3", "--1", "1e", "1K", ".", "1e99999999999"] {
            assert_eq!(Amount::parse(text), None, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn what_is_printed_reads_back(nanos: i64, shift in 0..40) {
            let amount = Amount(i128::from(nanos) << shift);
            proptest::prop_assert_eq!(Amount::parse(&amount.to_string()), Some(amount));
        }

        #[test]
        fn a_sign_mirrors_the_value(text in "[0-9]{0,45}\\.?[0-9]{0,45}([KMGTPE]i?|[numk]|e-?[0-9]{1,11}|é)?") {
            let negated = Amount::parse(&format!("-{text}")).map(|amount| Amount(-amount.0));
            proptest::prop_assert_eq!(Amount::parse(&text), negated);
        }
    }
}
