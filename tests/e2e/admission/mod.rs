//! Every admission case, offline and through the API server.

mod case;
mod offline;

use serde_json::Value;
use usher_crds::{kueue, ray, volcano};
use usher_webhooks::view::Snapshot;

use self::case::{Case, Needs, Verdict};
pub use self::offline::Rules;
use crate::harness::{
    Api, Mode, items,
    kinds::{CRD, FLAVOR, KAIWO_CONFIG, KAIWO_QUEUE_CONFIG, Kind, NODE, PRIORITY_CLASS, TOPOLOGY},
    shared, text,
};

#[test]
fn every_case_gets_its_verdict_and_the_same_one_offline() {
    let api = shared();
    let cluster = snapshot(&api, Vec::new());
    let cases = case::all();
    assert!(!cases.is_empty());
    let failures: Vec<_> = cases.iter().filter_map(|case| run(case, &api, &cluster)).collect();
    assert!(failures.is_empty(), "{} of {} cases failed:\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
}

fn snapshot(api: &Api, mut documents: Vec<Value>) -> Snapshot {
    for kind in [KAIWO_CONFIG, KAIWO_QUEUE_CONFIG, FLAVOR, TOPOLOGY, PRIORITY_CLASS] {
        documents.extend(api.list(kind, ""));
    }
    // The items of a built-in kind's list do not name their kind.
    documents.extend(api.list(NODE, "").iter().map(|node| api.object(NODE, text(&node["metadata"]["name"])).get()));
    let of_kueue =
        [&kueue::CLUSTER_QUEUE, &kueue::LOCAL_QUEUE, &kueue::RESOURCE_FLAVOR, &kueue::TOPOLOGY, &kueue::PRIORITY_CLASS];
    let mut partners = [&of_kueue[..], &[&ray::RAY_JOB, &ray::RAY_SERVICE]].concat();
    partners.extend(api.object(CRD, &volcano::POD_GROUP.crd_name()).try_get().map(|_| &volcano::POD_GROUP));
    Snapshot::new(documents, &partners)
}

fn run(case: &Case, api: &Api, cluster: &Snapshot) -> Option<String> {
    let api = if case.old.is_some() || !case.given.is_empty() { api.new_namespace() } else { api.clone() };
    let given: Vec<_> = case.given.iter().map(|object| api.create(object).get()).collect();
    if let Some(old) = &case.old {
        api.create(old);
    }
    if given.is_empty() {
        return judge(case, &api, cluster);
    }
    let cluster = snapshot(&api, given);
    api.eventually("admission to see the given objects", || judge(case, &api, &cluster).map_or(Ok(None), Err))
}

/// How the case fails, if it does.
fn judge(case: &Case, api: &Api, cluster: &Snapshot) -> Option<String> {
    let (online, stored) = submit(&case.object, api);
    let mut object = case.object.clone();
    object["metadata"]["namespace"] = api.namespace.as_str().into();
    let offline = offline::admit(&object, stored.as_ref(), cluster);
    let agree = online.result.as_ref().err() == offline.result.as_ref().err() && online.warnings == offline.warnings;
    let holds = case.is_met_by(&online)
        && match case.only_online {
            None => agree && case.is_met_by(&offline),
            // A mark that is not needed would only hide a difference.
            Some(Needs::Schema) => !agree,
            Some(Needs::LiveCheck) => !case.is_met_by(&offline),
        };
    (!holds).then(|| format!("{} ({})\nonline: {online:?}\noffline: {offline:?}", case.name, case.why))
}

/// A dry run of creating the object, or of replacing the one that has its name, which is returned too.
fn submit(object: &Value, api: &Api) -> (Verdict, Option<Value>) {
    let (reply, stored) = api.eventually("a dry run without a conflict", || {
        let stored = object["metadata"]["name"].as_str().and_then(|name| api.object(Kind::of(object), name).try_get());
        let mut object = object.clone();
        let reply = match &stored {
            Some(stored) => {
                object["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
                api.try_replace(object, Mode::DryRun)
            }
            None => api.try_create(object, Mode::DryRun),
        };
        if reply.code == 409 { Err(reply.refused().to_owned()) } else { Ok((reply, stored)) }
    });
    let faults = items(&reply.body["details"]["causes"])
        .iter()
        .map(|cause| format!("{}: {}", text(&cause["field"]), text(&cause["message"])));
    let result = if reply.is_success() { Ok(reply.body.clone()) } else { Err(faults.collect()) };
    (Verdict { result, warnings: reply.warnings }, stored)
}
