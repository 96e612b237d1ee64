//! An artifact's two Jobs. Their pods cannot be changed, so one that was made from other inputs is replaced.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use usher_crds::{
    Object, Rest,
    aim::{artifact::ArtifactSpec, keys},
    builtin::{JOB, JobSpec},
    digest,
    pod::{Container, EnvVar, PodSpec, PodTemplate, SecurityContext, Volume},
    to_json,
};

use super::restore_meta;
use crate::{
    controllers::aim::{
        health::Health,
        jobs::{self, ARTIFACT_JOBS, Job},
        labels::label,
        names,
        pass::Pass,
        pods::{ARTIFACT_PODS, Pods},
    },
    kernel::{Manifest, Step, covers},
};

/// Where the download pod has the volume.
pub(super) const MOUNT_PATH: &str = "/cache";
/// The user and group of the downloader image.
const USER: i64 = 1000;
/// On a Job: a digest of the [`inputs`] that Usher gave it. Other webhooks may have changed the pod since.
const INPUTS: &str = "usher/inputs";

pub(super) struct Task {
    /// Part of the Job's name, and the value of its component label.
    purpose: &'static str,
    pub container: &'static str,
    seconds_kept: i32,
    pub component: &'static str,
    pub pods_component: &'static str,
    /// Whether the work of a pod that has succeeded stands, whatever it was given.
    success_is_final: bool,
}

pub(super) const MEASURE: Task = Task {
    purpose: "check-size",
    container: "check-size",
    seconds_kept: 300,
    component: "CheckSizeJob",
    pods_component: "CheckSizeJobPods",
    success_is_final: false,
};

pub(super) const DOWNLOAD: Task = Task {
    purpose: "download",
    container: "model-download",
    seconds_kept: 600,
    component: "DownloadJob",
    pods_component: "DownloadJobPods",
    success_is_final: true,
};

pub(super) struct Run {
    pub job: Arc<Object<Job>>,
    pub pods: Pods,
}

impl Task {
    /// Reports on the Job and its pods, and gives them unless the Job is absent or on its way out.
    pub(super) fn keep(&self, pass: &mut Pass, pod: PodSpec, may_create: bool) -> Option<Run> {
        let job = match pass.child(&ARTIFACT_JOBS, &pass.meta.namespace, &self.name(pass)) {
            Ok(Some(job)) => job,
            Ok(None) => {
                let create = (may_create && pass.has_config).then(|| Step::create(self.manifest(pass, pod)));
                pass.write(self.component, create);
                self.report_absent(pass, jobs::health(None));
                return None;
            }
            Err(obstacle) => {
                self.report_absent(pass, obstacle);
                return None;
            }
        };
        let pods = Pods::of_job(&ARTIFACT_PODS, &job.meta, pass.cx);
        if pass.has_config {
            let stands = self.success_is_final && (job.body.is_complete() || pods.succeeded().is_some());
            // In the foreground, so that two pods never write to one volume.
            let step = if stands || self.has_inputs(&job, &pod) {
                restore_meta(&JOB, &job.meta, self.manifest(pass, pod).meta)
            } else {
                Some(Step::delete_foreground(&JOB, &job.meta))
            };
            pass.write(self.component, step);
        }
        pass.report(self.component, jobs::health(Some(&job)));
        pass.report_pods(self.pods_component, &pods);
        Some(Run { job, pods })
    }

    /// The Job, also while it is being deleted.
    pub(super) fn cached(&self, pass: &Pass) -> Option<Arc<Object<Job>>> {
        pass.cx.cached_child(&ARTIFACT_JOBS, pass.meta, &self.name(pass))
    }

    /// Deletes the Job if it has not ended, since it would then never expire.
    pub(super) fn cancel(&self, pass: &mut Pass) {
        let running = self.cached(pass).filter(|job| job.body.outcome.is_none() && !job.meta.is_terminating());
        pass.plan.extend(running.map(|job| Step::delete(&JOB, &job.meta)));
    }

    /// Deletes the Job, and says whether it is gone.
    pub(super) fn remove(&self, pass: &mut Pass) -> bool {
        let found = pass.child(&ARTIFACT_JOBS, &pass.meta.namespace, &self.name(pass));
        let is_gone = matches!(found, Ok(None));
        if let Ok(Some(job)) = &found {
            pass.write(self.component, [Step::delete_foreground(&JOB, &job.meta)]);
        }
        self.report_absent(pass, found.err().unwrap_or_else(|| jobs::health(None)));
        is_gone
    }

    fn report_absent(&self, pass: &mut Pass, health: Health) {
        pass.report(self.component, health);
        pass.report(self.pods_component, Health::progressing("NoPods", "there is no pod yet"));
    }

    fn name(&self, pass: &Pass) -> String {
        names::artifact_child(pass.meta, self.purpose)
    }

    fn has_inputs(&self, job: &Object<Job>, wanted: &PodSpec) -> bool {
        let wanted = self.inputs(wanted);
        match job.meta.annotation(INPUTS) {
            Some(given) => given == digest(&wanted),
            None => covers(&self.inputs(&job.body.template.spec), &wanted),
        }
    }

    /// What a user can correct when a Job fails. Its digest is stored, so this must never change.
    fn inputs(&self, pod: &PodSpec) -> Value {
        let Some(container) = pod.containers.iter().find(|container| container.name == self.container) else {
            return Value::Null;
        };
        let env: BTreeMap<_, _> = container.env.iter().map(|variable| (&variable.name, variable)).collect();
        json!({"image": container.image, "env": env, "imagePullSecrets": pod.image_pull_secrets})
    }

    fn manifest(&self, pass: &Pass, pod: PodSpec) -> Manifest {
        let artifact = label(&pass.meta.name);
        let labels =
            [(keys::CACHE_NAME, artifact.as_str()), (keys::CACHE_TYPE, "artifact"), (keys::COMPONENT, self.purpose)];
        let mut meta = pass.owned_meta(&self.name(pass), &labels);
        meta.annotations.insert(INPUTS.to_owned(), digest(&self.inputs(&pod)));
        let mut template = PodTemplate { spec: pod, ..PodTemplate::default() };
        template.metadata.labels = pass.pod_labels(&labels);
        let spec = JobSpec {
            template,
            backoff_limit: Some(2),
            ttl_seconds_after_finished: Some(self.seconds_kept),
            ..JobSpec::default()
        };
        Manifest { kind: &JOB, meta, body: json!({"spec": spec}) }
    }
}

pub(super) fn measuring_pod(spec: &ArtifactSpec, env: Vec<EnvVar>) -> PodSpec {
    let container = Container { command: vec!["/check-size.sh".to_owned()], ..container(&MEASURE, spec, env) };
    pod(spec, container, None)
}

pub(super) fn downloading_pod(spec: &ArtifactSpec, env: Vec<EnvVar>, claim: String) -> PodSpec {
    let mut container = container(&DOWNLOAD, spec, env);
    container.rest.insert("securityContext".to_owned(), to_json(&as_user()));
    let mut pod = pod(spec, container, Some(USER));
    pod.mount_everywhere(Volume::claim("cache", claim), MOUNT_PATH, "");
    pod
}

fn container(task: &Task, spec: &ArtifactSpec, env: Vec<EnvVar>) -> Container {
    // The kubelet would replace $(NAME) in an argument with a variable's value.
    let args = json!([spec.source_uri.replace('$', "$$")]);
    Container {
        name: task.container.to_owned(),
        image: spec.image().to_owned(),
        image_pull_policy: "IfNotPresent".to_owned(),
        env,
        rest: Rest::from_iter([("args".to_owned(), args)]),
        ..Container::default()
    }
}

fn pod(spec: &ArtifactSpec, container: Container, fs_group: Option<i64>) -> PodSpec {
    let rest = Rest::from_iter([("runAsNonRoot".to_owned(), true.into())]);
    PodSpec {
        containers: vec![container],
        restart_policy: "Never".to_owned(),
        security_context: Some(SecurityContext { fs_group, rest, ..as_user() }),
        image_pull_secrets: spec.image_pull_secrets.clone(),
        ..PodSpec::default()
    }
}

fn as_user() -> SecurityContext {
    SecurityContext { run_as_user: Some(USER), run_as_group: Some(USER), ..SecurityContext::default() }
}
