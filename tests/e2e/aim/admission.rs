//! AIM's admission rules.

pub static RULES: &[crate::admission::Rules] = &[];
