//! Properties of the workload defaults, over seeded random manifests.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking too")]

use proptest::{prelude::*, sample::select};
use serde_json::{Map, Value, json};
use usher_webhooks::{
    Hook, Review,
    kaiwo::{kaiwo_job, kaiwo_service, native},
    view::Snapshot,
};

/// An object with any subset of these fields.
fn some_of(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let optional = |(name, value): (&'static str, _)| {
        proptest::option::of(value).prop_map(move |value| Some((name.to_owned(), value?)))
    };
    let fields: Vec<_> = fields.into_iter().map(optional).collect();
    fields.prop_map(|fields| Value::Object(fields.into_iter().flatten().collect::<Map<_, _>>())).boxed()
}

fn one_of(values: &Value) -> BoxedStrategy<Value> {
    select(values.as_array().unwrap().clone()).boxed()
}

fn template() -> BoxedStrategy<Value> {
    let containers = json!([[], [{"name": "main"}], [{"name": "a", "image": "a", "resources": {"limits": {"cpu": 1}}, "tty": false}]]);
    let pod = some_of(vec![
        ("containers", one_of(&containers)),
        ("restartPolicy", one_of(&json!(["", "OnFailure"]))),
        ("securityContext", one_of(&json!([{"runAsUser": 0}]))),
        ("volumes", one_of(&json!([[], [{"name": "v", "hostPath": {"path": "/"}}]]))),
    ]);
    some_of(vec![
        ("metadata", one_of(&json!([{}, {"labels": {"a/b": "c"}, "creationTimestamp": null}]))),
        ("spec", pod),
    ])
}

fn ray_cluster() -> BoxedStrategy<Value> {
    let group = || some_of(vec![("template", template()), ("rayStartParams", one_of(&json!([{}, {"a": "b"}])))]);
    some_of(vec![
        ("headGroupSpec", group()),
        ("workerGroupSpecs", proptest::collection::vec(group(), 0..3).prop_map(Value::from).boxed()),
    ])
}

fn manifest(is_job: bool) -> impl Strategy<Value = Value> {
    let block = |spec| some_of(vec![("spec", some_of(spec))]);
    let zero = || one_of(&json!([0, 3]));
    let mut fields = vec![
        ("ray", one_of(&json!([true, false]))),
        ("dangerous", one_of(&json!([true, false]))),
        ("image", one_of(&json!(["", "mine"]))),
        ("clusterQueue", one_of(&json!(["", "mine"]))),
    ];
    fields.extend(if is_job {
        [
            ("job", block(vec![("template", template()), ("ttlSecondsAfterFinished", zero())])),
            ("rayJob", block(vec![("rayClusterSpec", ray_cluster()), ("unknown", zero())])),
        ]
    } else {
        [
            ("deployment", block(vec![("template", template()), ("replicas", zero())])),
            ("rayService", block(vec![("rayClusterConfig", ray_cluster())])),
        ]
    });
    let metadata = json!([{"name": "a"}, {"name": "a", "labels": {"kueue.x-k8s.io/queue-name": "q"}, "annotations": {"x~/y": "z"}}]);
    (one_of(&metadata), some_of(fields)).prop_map(|(metadata, spec)| json!({"metadata": metadata, "spec": spec}))
}

fn workloads() -> impl Strategy<Value = (bool, Value, Value)> {
    any::<bool>().prop_flat_map(|is_job| (Just(is_job), manifest(is_job), manifest(is_job)))
}

fn hook(is_job: bool) -> &'static Hook {
    if is_job { &kaiwo_job::HOOK } else { &kaiwo_service::HOOK }
}

/// The object after defaulting, in a cluster whose settings all have the value `setting`.
fn admit(hook: &Hook, object: &Value, old: Option<&Value>, setting: &str) -> Value {
    let spec = json!({"defaultClusterQueueName": setting, "ray": {"defaultRayImage": setting}, "scheduling": {"kubeSchedulerName": setting}});
    let config = json!({"apiVersion": "config.kaiwo.silogen.ai/v1alpha1", "kind": "KaiwoConfig", "metadata": {"name": "kaiwo"}, "spec": spec});
    let (json, old) = (object.to_string(), old.map(Value::to_string));
    let review = Review { object: &json, old: old.as_deref(), ..Review::default() };
    let mut object = object.clone();
    if let Some(patch) = Snapshot::new(vec![config], &[]).view(|view| hook.defaults.unwrap()(&review, view)) {
        json_patch::patch(&mut object, &patch).unwrap();
    }
    object
}

fn holds(stored: &Value, written: &Value) -> bool {
    match written {
        Value::Object(fields) => stored.is_object() && fields.iter().all(|(key, value)| holds(&stored[key], value)),
        Value::Array(items) => stored.is_array() && items.iter().enumerate().all(|(i, item)| holds(&stored[i], item)),
        _ => written == "" || stored == written,
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let keys = [
        "spec",
        "job",
        "rayJob",
        "rayClusterSpec",
        "template",
        "containers",
        "gpus",
        "resources",
        "limits",
        "storage",
        "env",
    ];
    one_of(&json!([null, true, -1, 1.5, i64::MAX, "", "é"])).prop_recursive(6, 40, 3, move |inner| {
        prop_oneof![
            1 => proptest::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            4 => proptest::collection::btree_map(select(keys.to_vec()), inner, 0..3).prop_map(|fields| json!(fields)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(500))]

    #[test]
    fn defaults_keep_what_the_user_wrote((is_job, written, _) in workloads()) {
        let stored = admit(hook(is_job), &written, None, "x");
        prop_assert!(holds(&stored, &written), "{stored}");
    }

    #[test]
    fn a_second_invocation_changes_nothing((is_job, first, second) in workloads()) {
        let created = admit(hook(is_job), &first, None, "x");
        prop_assert_eq!(&admit(hook(is_job), &created, None, "x"), &created);
        let updated = admit(hook(is_job), &second, Some(&created), "y");
        prop_assert_eq!(&admit(hook(is_job), &updated, Some(&created), "y"), &updated);
    }

    #[test]
    fn reapplying_changes_nothing_though_the_settings_have((is_job, written, _) in workloads()) {
        let stored = admit(hook(is_job), &written, None, "x");
        prop_assert_eq!(&admit(hook(is_job), &written, Some(&stored), "y"), &stored);
        prop_assert_eq!(&admit(hook(is_job), &stored, Some(&stored), "y"), &stored);
    }

    #[test]
    fn any_json_gets_a_patch_that_applies_or_a_fault(spec in any_json()) {
        let object = json!({"metadata": {"name": "a", "labels": {"kaiwo.silogen.ai/managed": "true"}}, "spec": spec});
        for hook in [&native::JOB, &native::DEPLOYMENT, &native::RAY_JOB] {
            admit(hook, &object, None, "x");
        }
        let defaulted = admit(&kaiwo_job::HOOK, &object, None, "x");
        let json = defaulted.to_string();
        let review = Review { object: &json, ..Review::default() };
        let findings = Snapshot::new(Vec::new(), &[]).view(|view| kaiwo_job::HOOK.validate.unwrap()(&review, view));
        prop_assert!(defaulted != object || !findings.faults.is_empty());
    }
}
