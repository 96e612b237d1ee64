//! What one replica runs on.

use crate::{Quantity, or};

api_structs! {
    pub struct Hardware {
        /// The GPUs of one replica. Give this, cpu, or both.
        pub gpu: Option<Gpu>,
        /// The CPU of one replica.
        pub cpu: Option<Cpu>,
    }

    pub struct Gpu {
        /// The number of GPUs.
        #[schemars(range(min = 0))]
        pub requests: i32,
        /// The GPU model, such as MI300X. Excludes minVram.
        #[schemars(length(max = 64))]
        pub model: String,
        /// Any GPU model with at least this much memory will do. Excludes model.
        pub min_vram: Option<Quantity>,
        /// The extended resource by which pods ask for these GPUs.
        #[schemars(extend("default" = Gpu::DEFAULT_RESOURCE))]
        pub resource_name: String,
    }

    #[schemars(extend("required" = ["requests"]))]
    pub struct Cpu {
        /// The CPU request, above 0.
        pub requests: Quantity,
        /// The CPU limit, no lower than the request.
        pub limits: Option<Quantity>,
    }
}

impl Gpu {
    pub const DEFAULT_RESOURCE: &str = "amd.com/gpu";

    pub fn resource_name(&self) -> &str {
        or(&self.resource_name, Self::DEFAULT_RESOURCE)
    }
}
