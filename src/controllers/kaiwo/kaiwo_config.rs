//! Creates the KaiwoConfig when it is missing, so that there is one to edit.

use serde_json::json;
use usher_crds::{
    Meta,
    kaiwo::{SINGLETON, kaiwo_config::KIND},
};
use usher_webhooks::kaiwo::cluster::CONFIGS;

use crate::kernel::{Controller, Manifest, Plan, Step};

pub fn controllers() -> Vec<Controller> {
    vec![Controller::for_cluster("kaiwoconfig", |cx| {
        let empty =
            || Step::create(Manifest { kind: &KIND, meta: Meta::named("", SINGLETON), body: json!({"spec": {}}) });
        Plan::of(cx.get(&CONFIGS, "", SINGLETON).is_none().then(empty))
    })]
}
