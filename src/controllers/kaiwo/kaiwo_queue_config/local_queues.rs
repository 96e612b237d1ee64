//! The LocalQueues of queues that list their namespaces.

use std::collections::BTreeSet;

use usher_crds::{kaiwo::kaiwo_queue_config::QueueConfigSpec, kueue};
use usher_webhooks::kaiwo::cluster::{LOCAL_QUEUES, NAMESPACES};

use super::sync::Sync;
use crate::{
    controllers::kaiwo::local_queue::{self, CLUSTER_QUEUES},
    kernel::Step,
};

pub fn write(spec: &QueueConfigSpec, sync: &mut Sync) {
    let cx = sync.cx;
    for queue in spec.cluster_queues.iter().filter(|queue| !queue.namespaces.is_empty()) {
        let Some(live) = cx.get(&CLUSTER_QUEUES, "", &queue.name).filter(|live| !live.meta.is_terminating()) else {
            continue;
        };
        let listed: BTreeSet<_> = queue.namespaces.iter().collect();
        for namespace in &listed {
            if cx.get(&NAMESPACES, "", namespace).is_none_or(|namespace| namespace.meta.is_terminating()) {
                sync.missing_namespaces.push((*namespace).clone());
                continue;
            }
            match cx.get(&LOCAL_QUEUES, namespace, &queue.name) {
                None => sync.push(Step::create(local_queue::manifest(&live.meta, namespace, cx))),
                Some(other) if other.body.spec.cluster_queue != queue.name => sync.blocked.push(format!(
                    "LocalQueue {namespace}/{} points at {}, which cannot be changed; delete it",
                    queue.name, other.body.spec.cluster_queue
                )),
                Some(_) => {}
            }
        }
        for local in cx.indexed(&LOCAL_QUEUES, &queue.name) {
            let meta = &local.meta;
            if meta.is_controlled_by(&live.meta) && !listed.contains(&meta.namespace) && !meta.is_terminating() {
                sync.push(Step::delete(&kueue::LOCAL_QUEUE, meta));
            }
        }
    }
    sync.plan.next_stage();
}
