use serde::Serialize;
use sha2::{Digest, Sha256};

/// The first `digits` hex digits (64 at most) of the SHA-256 of `bytes`.
pub fn sha256_hex(bytes: &[u8], digits: usize) -> String {
    let mut hex = format!("{:x}", Sha256::digest(bytes));
    hex.truncate(digits);
    hex
}

/// 16 hex digits that name a value's JSON, keys sorted. Digests are stored, so this must never change.
pub fn digest(value: &impl Serialize) -> String {
    let mut json = crate::to_json(value);
    json.sort_all_objects();
    sha256_hex(json.to_string().as_bytes(), 16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_digest_is_the_start_of_the_sha256_of_sorted_compact_json() {
        // printf '{"a":1,"b":2}' | sha256sum
        assert_eq!(super::digest(&serde_json::json!({"b": 2, "a": 1})), "43258cff783fe703");
    }
}
