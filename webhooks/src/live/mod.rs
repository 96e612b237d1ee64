//! Live checks: questions that only the API server can answer.
//!
//! A rule stays pure by returning a [`TemplateCheck`] beside its findings. The routes run the checks last,
//! through a [`DryRun`] that the server supplies. Without a clear "invalid" in time, a template passes.

mod template_check;
mod verdicts;

use std::{collections::BTreeMap, time::Duration};

use futures::future::{BoxFuture, join_all};
use kube::core::Status;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use usher_crds::{builtin::POD_TEMPLATE, digest, pod::PodTemplate};

pub use self::template_check::TemplateCheck;
use self::verdicts::{Causes, Verdicts};
use crate::Findings;

/// For all the checks of one review together.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// More templates than any valid object has, so that an invalid one cannot multiply calls.
const CHECK_LIMIT: usize = 20;

/// Creates a PodTemplate in a namespace, as a dry run.
pub type DryRun = Box<dyn Fn(&str, Value) -> BoxFuture<'static, DryRunResult> + Send + Sync>;

pub enum DryRunResult {
    Accepted,
    Refused(Box<Status>),
    /// Why there was no answer.
    Failed(String),
}

/// Runs live checks, and remembers their verdicts.
pub struct LiveChecks {
    dry_run: DryRun,
    verdicts: Verdicts,
}

impl LiveChecks {
    pub fn new(dry_run: DryRun) -> Self {
        Self { dry_run, verdicts: Verdicts::default() }
    }

    /// Turns the checks in `findings` into faults.
    pub(crate) async fn run(&self, namespace: &str, findings: &mut Findings) {
        let deadline = Instant::now() + TIME_LIMIT;
        let mut checks = std::mem::take(&mut findings.live_checks);
        checks.truncate(CHECK_LIMIT);
        let verdicts = self.verdicts(namespace, checks.iter().map(|check| &check.template).collect(), deadline).await;
        let refused: Vec<_> = checks
            .iter()
            .zip(verdicts)
            .filter_map(|(check, causes)| Some((check, causes.filter(|c| !c.is_empty())?)))
            .collect();

        // An update is let through with the faults that the stored template has, so that one needs a verdict too.
        let replaced = refused.iter().filter_map(|(check, _)| check.replaced.as_ref()).collect();
        let mut old_verdicts = self.verdicts(namespace, replaced, deadline).await.into_iter();
        let mut faults = Vec::new();
        for (check, causes) in refused {
            let old = if check.replaced.is_some() { old_verdicts.next().flatten() } else { Some(Causes::default()) };
            let Some(old) = old else { continue };
            let new = causes.iter().filter(|cause| !old.contains(cause)).map(|cause| check.locate(cause));
            faults.extend(new.filter(|fault| !findings.faults.iter().any(|known| known.is_at_or_in(&fault.path))));
        }
        findings.faults.extend(faults);
    }

    /// The verdict on each template, if there is one by the deadline. Equal templates share a call.
    async fn verdicts(&self, namespace: &str, templates: Vec<&PodTemplate>, deadline: Instant) -> Vec<Option<Causes>> {
        let keys: Vec<_> = templates.iter().map(|template| digest(&(namespace, template))).collect();
        let distinct: BTreeMap<_, _> = keys.iter().zip(templates).collect();
        let calls = distinct.iter().map(|(key, template)| self.verdict(namespace, key, template, deadline));
        let answers = join_all(calls).await;
        let by_key: BTreeMap<_, _> = distinct.into_keys().zip(answers).collect();
        keys.iter().map(|key| by_key.get(key).cloned().flatten()).collect()
    }

    async fn verdict(&self, namespace: &str, key: &str, template: &PodTemplate, deadline: Instant) -> Option<Causes> {
        if let Some(causes) = self.verdicts.get(key) {
            return Some(causes);
        }
        let object = json!({
            "apiVersion": POD_TEMPLATE.api_version(),
            "kind": POD_TEMPLATE.name,
            "metadata": {"generateName": "usher-check-"},
            "template": template,
        });
        let verdict = match timeout_at(deadline, (self.dry_run)(namespace, object)).await {
            Ok(DryRunResult::Accepted) => Ok(Causes::default()),
            Ok(DryRunResult::Refused(status)) => template_check::causes(&status).ok_or(status.message),
            Ok(DryRunResult::Failed(error)) => Err(error),
            Err(_) => Err(format!("no answer within {TIME_LIMIT:?}")),
        };
        let causes =
            verdict.map_err(|error| tracing::warn!(namespace, error, "a pod template passed unchecked")).ok()?;
        self.verdicts.insert(key, causes.clone());
        Some(causes)
    }
}

#[cfg(test)]
mod tests;
