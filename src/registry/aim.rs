use super::Family;

pub static FAMILY: Family = Family { name: "aim", on_by_default: true, admission_reads: &[], roles: &[], entries: &[] };
