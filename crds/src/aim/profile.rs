//! What tells one way of running a model from another.

/// Declares enums that are lower-case words in JSON, in names, in labels and in variables.
macro_rules! word_enums {
    ($($(#[$outer:meta])* pub enum $name:ident { $($variant:ident = $word:literal,)* })*) => {$(
        $(#[$outer])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn parse(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    )*};
}

word_enums! {
    /// What a profile is tuned for.
    pub enum Metric {
        Latency = "latency",
        Throughput = "throughput",
    }

    /// The number format of the weights.
    pub enum Precision {
        Auto = "auto",
        Fp4 = "fp4",
        Fp8 = "fp8",
        Fp16 = "fp16",
        Fp32 = "fp32",
        Bf16 = "bf16",
        Int4 = "int4",
        Int8 = "int8",
    }

    /// How far a profile has been tuned.
    pub enum ProfileType {
        Optimized = "optimized",
        Preview = "preview",
        Unoptimized = "unoptimized",
    }
}
