use super::Family;

pub static FAMILY: Family =
    Family { name: "codeflare", on_by_default: false, admission_reads: &[], roles: &[], entries: &[] };
