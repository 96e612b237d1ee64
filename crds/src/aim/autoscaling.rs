//! What a service scales on. KServe's `predictor.autoScaling` has the same shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

api_structs! {
    pub struct AutoScaling {
        /// The metrics to scale on.
        pub metrics: Vec<ScalingMetric>,
    }

    #[schemars(extend("required" = ["type"]))]
    pub struct ScalingMetric {
        /// The sort of metric.
        #[schemars(extend("enum" = ["PodMetric"]))]
        pub r#type: String,
        /// A metric that the inference pods export.
        pub podmetric: Option<PodMetric>,
    }

    #[schemars(extend("required" = ["metric", "target"]))]
    pub struct PodMetric {
        /// What to measure.
        pub metric: MetricQuery,
        /// The level to hold it at.
        pub target: MetricTarget,
    }

    pub struct MetricQuery {
        /// What collects the metric.
        #[schemars(extend("default" = "opentelemetry", "enum" = ["opentelemetry"]))]
        pub backend: String,
        /// The metrics to collect from the pods, such as vllm:num_requests_waiting.
        pub metric_names: Vec<String>,
        /// The query whose result is compared with the target. Filled in when metricNames has one entry.
        pub query: String,
        /// How samples are combined: last_one, avg, max, min, rate or count.
        pub operation_over_time: String,
        /// The address of the scaler, if not KServe's default.
        pub server_address: String,
    }

    #[schemars(extend("required" = ["type"]))]
    pub struct MetricTarget {
        /// Which of the other fields is the target.
        pub r#type: Option<TargetType>,
        /// A quantity above 0. KServe needs it for every type; for AverageValue it is filled in.
        pub value: String,
        /// For AverageValue, the target for each pod: a quantity above 0.
        pub average_value: String,
        /// For Utilization, a percentage from 1 to 100.
        pub average_utilization: Option<i32>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TargetType {
    Value,
    AverageValue,
    Utilization,
}
