//! A ClusterQueue's spec as a KaiwoQueueConfig holds it, which is the shape of Kueue's v1beta1.

use crate::{Quantity, selector::Selector};

/// The most groups in a queue, and the most flavors or resources in a group, that Kaiwo's API allows.
pub const GROUP_LIMIT: usize = 16;

api_structs! {
    pub struct ClusterQueueSpec {
        /// The quota: for each set of resources, the flavors that offer them, in the order to try.
        pub resource_groups: Vec<ResourceGroup>,
        /// Queues in one cohort lend each other their unused quota.
        pub cohort: String,
        /// The namespaces whose workloads are admitted; {} is all. Defaults to those in the queue's namespaces.
        pub namespace_selector: Option<Selector>,
        /// StrictFIFO holds everything behind a workload that does not fit; BestEffortFIFO lets others pass.
        #[schemars(extend("default" = "BestEffortFIFO", "enum" = ["StrictFIFO", "BestEffortFIFO"]))]
        pub queueing_strategy: String,
        /// Whether to try the next flavor before borrowing or preempting.
        #[schemars(extend("default" = {}))]
        pub flavor_fungibility: FlavorFungibility,
        /// Which admitted workloads Kueue may evict to make room.
        #[schemars(extend("default" = {}))]
        pub preemption: Preemption,
        /// AdmissionChecks that every workload must pass. Not together with admissionChecksStrategy.
        pub admission_checks: Vec<String>,
        /// AdmissionChecks that apply to some flavors only.
        pub admission_checks_strategy: AdmissionChecksStrategy,
        /// Hold stops admitting; HoldAndDrain also evicts what was admitted.
        #[schemars(extend("default" = "None", "enum" = ["None", "Hold", "HoldAndDrain"]))]
        pub stop_policy: String,
        /// The queue's share of the cohort's spare quota.
        pub fair_sharing: Option<FairSharing>,
    }

    /// Resources that are always given from one flavor together.
    pub struct ResourceGroup {
        /// Their names, such as cpu, memory and amd.com/gpu.
        pub covered_resources: Vec<String>,
        /// The flavors, each with a quota for every covered resource; at most 16.
        pub flavors: Vec<FlavorQuotas>,
    }

    /// The quota in one flavor.
    pub struct FlavorQuotas {
        /// The flavor's name.
        pub name: String,
        /// One entry for each covered resource, in any order.
        pub resources: Vec<Quota>,
    }

    /// The quota of one resource.
    #[schemars(extend("required" = ["nominalQuota"]))]
    pub struct Quota {
        /// The resource's name.
        pub name: String,
        /// How much the queue's workloads may hold.
        pub nominal_quota: Quantity,
        /// The most that it borrows from its cohort on top of that; no limit when absent.
        pub borrowing_limit: Option<Quantity>,
        /// The most that it lends to its cohort; all of it when absent.
        pub lending_limit: Option<Quantity>,
    }

    pub struct FlavorFungibility {
        /// What to do when the workload fits a flavor only by borrowing.
        #[schemars(extend("default" = "Borrow", "enum" = ["Borrow", "TryNextFlavor"]))]
        pub when_can_borrow: String,
        /// What to do when the workload fits a flavor only by preempting.
        #[schemars(extend("default" = "TryNextFlavor", "enum" = ["Preempt", "TryNextFlavor"]))]
        pub when_can_preempt: String,
    }

    pub struct Preemption {
        /// Which workloads of other queues may be evicted to take back quota that was lent.
        #[schemars(extend("default" = "Never", "enum" = ["Never", "LowerPriority", "Any"]))]
        pub reclaim_within_cohort: String,
        /// Whether a workload that has to borrow may evict others in the cohort.
        #[schemars(extend("default" = {}))]
        pub borrow_within_cohort: BorrowWithinCohort,
        /// Which workloads of this queue may be evicted for one that waits.
        #[schemars(extend("default" = "Never", "enum" = ["Never", "LowerPriority", "LowerOrNewerEqualPriority"]))]
        pub within_cluster_queue: String,
    }

    pub struct BorrowWithinCohort {
        /// LowerPriority needs a reclaimWithinCohort other than Never.
        #[schemars(extend("default" = "Never", "enum" = ["Never", "LowerPriority"]))]
        pub policy: String,
        /// Workloads above this priority are spared.
        pub max_priority_threshold: Option<i32>,
    }

    pub struct AdmissionChecksStrategy {
        /// The checks, each with its flavors.
        pub admission_checks: Vec<AdmissionCheck>,
    }

    /// An AdmissionCheck and where it applies.
    pub struct AdmissionCheck {
        /// The AdmissionCheck's name.
        pub name: String,
        /// The flavors that it applies to; all when empty.
        pub on_flavors: Vec<String>,
    }

    pub struct FairSharing {
        /// A queue with twice the weight may borrow twice as much.
        #[schemars(extend("default" = 1))]
        pub weight: Option<Quantity>,
    }
}
