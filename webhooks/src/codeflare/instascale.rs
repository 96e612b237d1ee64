use usher_crds::codeflare::instascale::{APP_PREFIX, InstaScaleSpec, KIND};

use super::{
    controller,
    installation::{Installation, Rules},
};
use crate::{
    Findings, Hook, Reach,
    view::{Filter, Watch},
};

pub static WATCH: Watch<Installation> = Watch::new(&KIND, Filter::All);
pub static RULES: Rules<InstaScaleSpec> = Rules { watch: &WATCH, app_prefix: APP_PREFIX, faults, warnings: |_, _| {} };
pub static HOOK: Hook = Hook {
    kind: &KIND,
    reach: Reach::Own,
    defaults: None,
    validate: Some(|review, view| RULES.validate(review, view)),
};

fn faults(spec: &InstaScaleSpec, findings: &mut Findings) {
    controller::check(&spec.controller_image, spec.controller_resources.as_ref(), findings);
    if let limit @ ..0 = spec.machine_limit() {
        findings.fault("spec.maxScaleoutAllowed", format_args!("Invalid value: {limit}: must be 0 or more"));
    }
}
