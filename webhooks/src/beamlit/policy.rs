use serde::Deserialize;
use usher_crds::{
    Meta,
    beamlit::{
        policy::{self, KIND, PolicySpec, PolicyStatus, PolicyType},
        status::{RemoteCopy, SyncStatus},
    },
};

use super::claims::{self, Birth, Claimant};
use crate::{
    Findings, Hook, Reach, Review, Written,
    view::{Filter, Shape, View, Watch},
};

pub static HOOK: Hook = Hook { kind: &KIND, reach: Reach::Own, defaults: None, validate: Some(validate) };
pub static POLICIES: Watch<Policy> = Watch::new(&KIND, Filter::All);

#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Policy {
    pub spec: PolicySpec,
    pub status: PolicyStatus,
    metadata: Birth,
}

impl Shape for Policy {
    fn index(&self, meta: &Meta) -> Vec<String> {
        claims::of(self, meta)
    }
}

impl Claimant for Policy {
    const FINALIZER: &str = policy::FINALIZER;

    fn wanted(&self, meta: &Meta) -> RemoteCopy {
        RemoteCopy::named(&meta.name, "")
    }

    fn record(&self) -> &SyncStatus {
        &self.status.sync
    }

    fn birth(&self) -> &Birth {
        &self.metadata
    }
}

impl Policy {
    /// What admission would refuse in a stored object.
    pub fn breach(&self) -> Option<String> {
        let mut findings = Findings::default();
        check(&self.spec, &mut findings);
        findings.summary()
    }
}

fn validate(review: &Review, _: &View) -> Findings {
    let faults = |policy: &mut Written<PolicySpec>, findings: &mut Findings| check(&policy.spec, findings);
    review.judge(faults, |Written { spec, .. }, _, findings| {
        let [(counting, allowed), (ignored, others)] = spec.lists();
        if allowed.is_empty() && findings.faults.is_empty() {
            findings.warn(format_args!("spec.{counting}"), "is empty, so the policy lists nothing to allow");
        }
        if !others.is_empty() {
            findings.warn(format_args!("spec.{ignored}"), format_args!("is ignored, since the type picks {counting}"));
        }
    })
}

fn check(spec: &PolicySpec, findings: &mut Findings) {
    let Some(type_) = spec.r#type else { return findings.fault("spec", "Required value: give a type and its list") };
    if type_ == PolicyType::Location && spec.locations.is_none() {
        findings.fault("spec.locations", "Required value: the type is location");
    }
    let [(field, allowed), _] = spec.lists();
    for (index, allowance) in allowed.iter().enumerate() {
        let path = format!("spec.{field}[{index}]");
        findings.required(format_args!("{path}.name"), &allowance.name, "the name that the workspace uses");
        let (path, text) = (format!("{path}.type"), &allowance.r#type);
        match type_ {
            PolicyType::Location => findings.one_of(path, text, &["location", "country", "continent"]),
            PolicyType::Flavor => findings.required(path, text, "a kind of hardware, such as cpu or gpu"),
        }
    }
}
