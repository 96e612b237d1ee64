use usher_crds::{kthena as api, volcano::POD_GROUP};
use usher_webhooks::kthena as rules;

use super::{Entry, Family, Permission};

pub static FAMILY: Family = Family {
    name: "kthena",
    on_by_default: true,
    admission_reads: &[],
    entries: &[Entry {
        definition: Some(api::model_serving::definition),
        hook: Some(&rules::model_serving::HOOK),
        controllers: Vec::new,
        permissions: &[
            Permission::CHECK_TEMPLATES,
            Permission::new(&[&POD_GROUP], &["list", "watch"], "See whether Volcano is installed."),
        ],
    }],
};
