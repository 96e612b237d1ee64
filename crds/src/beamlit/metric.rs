//! Thresholds, in the form of the metric specs of `autoscaling/v2`.

use crate::{Quantity, selector::Selector};

api_structs! {
    #[schemars(extend("required" = ["type"]))]
    pub struct Metric {
        /// Resource, ContainerResource, Pods, Object or External. Give the block of that name, and no other.
        pub r#type: String,
        /// What the workload's pods use of a resource.
        pub resource: Option<ResourceMetric>,
        /// What one container of each pod uses of a resource.
        pub container_resource: Option<ContainerMetric>,
        /// A custom metric of each of the workload's pods.
        pub pods: Option<NamedMetric>,
        /// A custom metric of one object in this namespace.
        pub object: Option<ObjectMetric>,
        /// A metric from the external metrics API or, where the administrator has set that up, from Prometheus.
        pub external: Option<NamedMetric>,
    }

    #[schemars(extend("required" = ["name", "target"]))]
    pub struct ResourceMetric {
        /// cpu or memory.
        pub name: String,
        pub target: Target,
    }

    #[schemars(extend("required" = ["container", "name", "target"]))]
    pub struct ContainerMetric {
        /// The container's name.
        pub container: String,
        /// cpu or memory.
        pub name: String,
        pub target: Target,
    }

    #[schemars(extend("required" = ["metric", "target"]))]
    pub struct NamedMetric {
        pub metric: Series,
        pub target: Target,
    }

    #[schemars(extend("required" = ["describedObject", "metric", "target"]))]
    pub struct ObjectMetric {
        pub described_object: DescribedObject,
        pub metric: Series,
        pub target: Target,
    }

    /// The object that is measured.
    #[schemars(extend("required" = ["kind", "name"]))]
    pub struct DescribedObject {
        /// Its group and version; v1 if empty.
        pub api_version: String,
        /// Its kind, which must be namespaced.
        pub kind: String,
        /// Its name.
        pub name: String,
    }

    /// What to read.
    #[schemars(extend("required" = ["name"]))]
    pub struct Series {
        /// The metric's name. With Prometheus, that of an External metric may be any PromQL expression.
        pub name: String,
        /// Narrows the metric by its labels.
        #[schemars(extend("x-kubernetes-map-type" = "atomic"))]
        pub selector: Selector,
    }

    /// The level at which the metric counts as reached. A sample from Prometheus must be above it.
    #[schemars(extend("required" = ["type"]))]
    pub struct Target {
        /// Utilization, Value or AverageValue.
        pub r#type: String,
        /// For Utilization: usage as a percentage of the requests.
        pub average_utilization: Option<i64>,
        /// For Value: the sum of all samples.
        pub value: Option<Quantity>,
        /// For AverageValue: that sum for each pod.
        pub average_value: Option<Quantity>,
    }
}

/// The block of a [`Metric`] that its type names.
#[derive(Clone, Copy, Debug)]
pub enum Measure<'a> {
    Usage { resource: &'a str, container: Option<&'a str> },
    Pods(&'a Series),
    Object(&'a DescribedObject, &'a Series),
    External(&'a Series),
}

impl Metric {
    /// What is measured, and against what; nothing if the type is unknown or its block is absent.
    pub fn measure(&self) -> Option<(Measure<'_>, &Target)> {
        let usage = |resource, container| Measure::Usage { resource, container };
        match self.r#type.as_str() {
            "Resource" => self.resource.as_ref().map(|it| (usage(&it.name, None), &it.target)),
            "ContainerResource" => {
                self.container_resource.as_ref().map(|it| (usage(&it.name, Some(&it.container)), &it.target))
            }
            "Pods" => self.pods.as_ref().map(|it| (Measure::Pods(&it.metric), &it.target)),
            "Object" => self.object.as_ref().map(|it| (Measure::Object(&it.described_object, &it.metric), &it.target)),
            "External" => self.external.as_ref().map(|it| (Measure::External(&it.metric), &it.target)),
            _ => None,
        }
    }
}

/// A valid [`Target`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    Utilization(u32),
    Value(crate::Amount),
    AverageValue(crate::Amount),
}

impl Target {
    pub fn threshold(&self) -> Option<Threshold> {
        match self.r#type.as_str() {
            "Utilization" => self.average_utilization?.try_into().ok().map(Threshold::Utilization),
            "Value" => self.value.as_ref()?.amount().map(Threshold::Value),
            "AverageValue" => self.average_value.as_ref()?.amount().map(Threshold::AverageValue),
            _ => None,
        }
    }
}
