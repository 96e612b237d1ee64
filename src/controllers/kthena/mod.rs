//! Kthena's controller.
//!
//! ```text
//! ModelServing -> ControllerRevisions, the record
//!              -> for each group:    a PodGroup
//!              -> for each instance: a headless Service, an entry pod, worker pods
//! ```

pub mod model_serving;
