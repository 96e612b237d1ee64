//! The RoleBinding that lets the download pods of a namespace report their progress. All its artifacts share it.

use serde::Deserialize;
use serde_json::{Value, json};
use usher_crds::{
    aim::artifact::STATUS_UPDATER,
    builtin::{CLUSTER_ROLE, ROLE_BINDING, SERVICE_ACCOUNT},
};
use usher_webhooks::view::{Filter, Shape, Watch};

use super::job::DOWNLOAD;
use crate::{
    controllers::aim::{health::Health, pass::Pass},
    kernel::{Manifest, Step},
};

static BINDINGS: Watch<Binding> = Watch::new(&ROLE_BINDING, Filter::Name(STATUS_UPDATER));

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Binding {
    role_ref: Value,
    subjects: Vec<Value>,
}

impl Shape for Binding {}

/// Says whether it is in place. Trouble with it is no fault of an artifact that `is_filled`.
pub(super) fn keep(pass: &mut Pass, is_filled: bool) -> bool {
    let role = json!({"apiGroup": CLUSTER_ROLE.group, "kind": CLUSTER_ROLE.name, "name": STATUS_UPDATER});
    let account = json!({"kind": SERVICE_ACCOUNT.name, "namespace": pass.meta.namespace, "name": "default"});
    let step = match pass.cx.get(&BINDINGS, &pass.meta.namespace, STATUS_UPDATER) {
        None => Step::create(Manifest {
            kind: &ROLE_BINDING,
            meta: pass.shared_meta(STATUS_UPDATER, &[]),
            body: json!({"roleRef": role, "subjects": [account]}),
        }),
        Some(live) if live.body.role_ref != role => {
            if !is_filled {
                let message = format!("RoleBinding {STATUS_UPDATER} exists and grants another role; delete it");
                pass.report(DOWNLOAD.component, Health::failed("NameConflict", message));
            }
            return false;
        }
        Some(live) if live.body.subjects.contains(&account) => return true,
        Some(live) => {
            let subjects: Vec<_> = live.body.subjects.iter().chain([&account]).collect();
            Step::patch(&ROLE_BINDING, &live.meta, json!({"subjects": subjects}))
        }
    };
    if is_filled {
        pass.plan.push(step);
    } else {
        pass.write(DOWNLOAD.component, [step]);
    }
    false
}
