use usher_crds::kaiwo::kaiwo_service::KIND;

use super::workload::{self, KAIWO_SERVICES};
use crate::kernel::Controller;

pub fn controllers() -> Vec<Controller> {
    vec![Controller::for_each("kaiwoservice", &KAIWO_SERVICES, |service, cx| workload::plan(&KIND, service, cx))]
}
