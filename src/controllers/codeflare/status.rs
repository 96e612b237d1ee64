//! The status, and the events that go with its changes.

use serde::Deserialize;
use usher_crds::{Object, codeflare::InstallationStatus};

use super::{children::Body, manifests::main_container, plan::Site};
use crate::{
    controllers::{cause::Cause, deployment_state::DeploymentStatus},
    kernel::{Notice, Plan},
};

const READY: &str = "Ready";
pub const APPLY_FAILED: &str = "ApplyFailed";
pub const PROGRESSING: &str = "Progressing";
const DEPLOYMENT_FAILED: &str = "DeploymentFailed";
const AVAILABLE: &str = "Available";

/// A condition that holds, or one that does not.
type Verdict = Result<Cause, Cause>;

/// Whether all children were in place when the status was stored.
pub fn is_installed(status: &InstallationStatus) -> bool {
    status.conditions.get(READY).is_some_and(|it| [AVAILABLE, PROGRESSING, DEPLOYMENT_FAILED].contains(&&*it.reason))
}

pub fn report(site: &Site, obstacle: Option<Cause>, plan: &mut Plan) {
    let (old, generation) = (&site.object.body.status, site.object.meta.generation);
    let deployment = site.slots.iter().find_map(|slot| slot.owned().filter(|_| slot.is_deployment()));
    let image = deployment.and_then(|deployment| main_container(&deployment.body.0)["image"].as_str());
    let ready = obstacle.map_or_else(|| rollout(deployment), Err);
    let mut new = InstallationStatus {
        ready: Some(ready.is_ok()),
        observed_generation: generation,
        image: image.unwrap_or_default().to_owned(),
        conditions: old.conditions.clone(),
    };
    let mut notices = Vec::new();
    for (type_, verdict) in [(READY, ready), ("APIsPresent", apis(site)), ("SoleInstance", solitude(site))] {
        let holds = verdict.is_ok();
        let (Ok(Cause { reason, message }) | Err(Cause { reason, message })) = verdict;
        new.conditions.set(type_, holds, reason, &message, site.cx.now);
        if new.conditions.news(&old.conditions, type_, holds).is_some() {
            notices.extend(match reason {
                AVAILABLE => Some(Notice::normal(reason, message)),
                PROGRESSING => None,
                _ => (!holds).then(|| Notice::warning(reason, message)),
            });
        }
    }
    new.conditions.observe(generation);
    plan.set_status(old, &new, notices);
}

fn rollout(deployment: Option<&Object<Body>>) -> Verdict {
    let waiting = || Cause::new(PROGRESSING, "waiting for the controller's pod to be ready");
    let Object { meta, body } = deployment.ok_or_else(waiting)?;
    let status = DeploymentStatus::deserialize(&body.0["status"]).unwrap_or_default();
    if status.has_rolled_out(meta, 1) {
        return Ok(Cause::new(AVAILABLE, "the controller is running"));
    }
    let failure = status.pods_refused().or_else(|| status.stall(meta));
    Err(failure.map_or_else(waiting, |message| Cause::new(DEPLOYMENT_FAILED, message)))
}

fn apis(Site { table, cx, .. }: &Site) -> Verdict {
    let missing = table.apis.iter().filter(|kind| !cx.serves(kind));
    let missing: Vec<_> = missing.map(|kind| format!("{} in {}", kind.plural, kind.api_version())).collect();
    if missing.is_empty() {
        return Ok(Cause::new("Served", "the cluster serves what the controller needs"));
    }
    Err(Cause::new("Missing", format!("the controller needs the CRDs of {}", missing.join(" and "))))
}

fn solitude(Site { table, object, cx, .. }: &Site) -> Verdict {
    let mut others = cx.all(table.watch);
    others.retain(|other| other.meta.uid != object.meta.uid && cx.settings().codeflare.allows(&other.meta.namespace));
    let kind = table.kind().name;
    let others = match others.len() {
        0 => return Ok(Cause::new("Alone", format!("there is no other {kind}"))),
        1 => format!("1 other {kind} exists"),
        count => format!("{count} other {kind}s exist"),
    };
    Err(Cause::new("OthersExist", format!("{others}; each one that runs acts on all AppWrappers")))
}
