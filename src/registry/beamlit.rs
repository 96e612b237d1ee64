use super::Family;

pub static FAMILY: Family =
    Family { name: "beamlit", on_by_default: true, admission_reads: &[], roles: &[], entries: &[] };
