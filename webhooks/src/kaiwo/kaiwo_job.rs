use usher_crds::kaiwo::kaiwo_job::KIND;

use super::workload;
use crate::{Hook, Reach};

pub static HOOK: Hook = Hook {
    kind: &KIND,
    reach: Reach::Own,
    defaults: Some(|review, view| workload::patch(&KIND, review, view)),
    validate: Some(|review, view| workload::validate(&KIND, review, view)),
};
