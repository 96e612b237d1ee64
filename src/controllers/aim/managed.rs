//! What a [`super::pass::Pass`] needs to know of each kind.

use serde::Serialize;
use usher_crds::{
    Conditions, Kind,
    aim::{
        Reference, State,
        artifact::{self, Artifact, ArtifactStatus},
        keys,
        model::{self, Model, ModelStatus},
        model_source::{self, ModelSource, ModelSourceStatus},
        service::{self, Service, ServiceState, ServiceStatus},
        template::{self, Template, TemplateStatus},
        template_cache::{self, TemplateCache, TemplateCacheStatus},
    },
};

use super::status::Conclusion;

/// The names under which one kind's controller works. They are upstream's, whose children carry on.
pub struct Role {
    pub kind: &'static Kind,
    /// For logs and metrics.
    pub name: &'static str,
    /// The field manager, the source of events, and the children's `managed-by`.
    pub manager: &'static str,
    /// The label in which a child names its parent.
    pub parent_label: &'static str,
}

macro_rules! role {
    ($kind:expr, $name:literal, $id:literal) => {
        Role {
            kind: &$kind,
            name: $name,
            manager: concat!("aim-", $id, "-controller"),
            parent_label: concat!("aim.eai.amd.com/", $id, ".name"),
        }
    };
}

pub trait Managed {
    type Status: Clone + PartialEq + Serialize;

    const FINALIZER: Option<&'static str> = None;
    /// The reason of the component `RuntimeConfig` when a config that the object names does not exist.
    const CONFIG_MISSING: &'static str = "ReferenceNotFound";
    /// Its reasons when there is a config, and when there is no default one. Without a reason, it is left out.
    const CONFIG_READY: (Option<&'static str>, Option<&'static str>) =
        (Some("ConfigFound"), Some("DefaultConfigNotFound"));

    fn role(namespaced: bool) -> Role;
    fn config_name(&self) -> &str;
    fn status(&self) -> &Self::Status;
    fn conditions(&self) -> &Conditions;
    fn record(status: &mut Self::Status, conclusion: Conclusion, generation: i64, config: Option<Reference>);
}

/// The methods that read the same for every kind. `$state` gives the kind's word for the state.
macro_rules! status_of {
    ($status:ty, $state:expr $(, $config:ident)?) => {
        type Status = $status;

        fn status(&self) -> &$status {
            &self.status
        }

        fn conditions(&self) -> &Conditions {
            &self.status.conditions
        }

        fn record(status: &mut $status, conclusion: Conclusion, generation: i64, _config: Option<Reference>) {
            status.status = $state(&conclusion);
            status.conditions = conclusion.conditions;
            status.observed_generation = generation;
            $(status.$config = _config;)?
        }
    };
}

fn state(conclusion: &Conclusion) -> State {
    conclusion.state
}

fn service_state(conclusion: &Conclusion) -> ServiceState {
    let runtime = conclusion.conditions.get("InferenceServicePodsReady");
    match conclusion.state {
        State::Failed => ServiceState::Failed,
        State::Degraded => ServiceState::Degraded,
        State::NotAvailable if runtime.or(conclusion.conditions.holding("InferenceServiceReady")).is_some() => {
            ServiceState::Degraded
        }
        State::NotAvailable | State::Pending => ServiceState::Pending,
        State::Progressing => ServiceState::Starting,
        State::Ready => ServiceState::Running,
    }
}

impl Managed for ModelSource {
    status_of!(ModelSourceStatus, state);

    const CONFIG_READY: (Option<&str>, Option<&str>) = (None, None);

    fn role(_: bool) -> Role {
        role!(model_source::KIND, "aimclustermodelsource", "cluster-model-source")
    }

    fn config_name(&self) -> &str {
        usher_crds::aim::runtime_config::DEFAULT_NAME
    }
}

impl Managed for Model {
    status_of!(ModelStatus, state, resolved_runtime_config);

    const CONFIG_MISSING: &str = "ConfigNotFound";

    fn role(namespaced: bool) -> Role {
        if namespaced {
            role!(model::KIND, "aimmodel", "model")
        } else {
            role!(model::CLUSTER_KIND, "aimclustermodel", "cluster-model")
        }
    }

    fn config_name(&self) -> &str {
        &self.spec.runtime_config_name
    }
}

impl Managed for Template {
    status_of!(TemplateStatus, state, resolved_runtime_config);

    const CONFIG_MISSING: &str = "ConfigNotFound";

    fn role(namespaced: bool) -> Role {
        if namespaced {
            role!(template::KIND, "aimservicetemplate", "service-template")
        } else {
            role!(template::CLUSTER_KIND, "aimclusterservicetemplate", "cluster-service-template")
        }
    }

    fn config_name(&self) -> &str {
        &self.spec.runtime_config_name
    }
}

impl Managed for TemplateCache {
    status_of!(TemplateCacheStatus, state, resolved_runtime_config);

    const FINALIZER: Option<&str> = Some(keys::ARTIFACT_CLEANUP);

    fn role(_: bool) -> Role {
        role!(template_cache::KIND, "aimtemplatecache", "template-cache")
    }

    fn config_name(&self) -> &str {
        &self.spec.runtime_config_name
    }
}

impl Managed for Artifact {
    status_of!(ArtifactStatus, state);

    fn role(_: bool) -> Role {
        role!(artifact::KIND, "aimartifact", "artifact")
    }

    fn config_name(&self) -> &str {
        &self.spec.runtime_config_name
    }
}

impl Managed for Service {
    status_of!(ServiceStatus, service_state, resolved_runtime_config);

    const FINALIZER: Option<&str> = Some(keys::TEMPLATE_CACHE_CLEANUP);
    const CONFIG_READY: (Option<&str>, Option<&str>) = (Some("RuntimeConfigResolved"), None);

    fn role(_: bool) -> Role {
        role!(service::KIND, "aimservice", "service")
    }

    fn config_name(&self) -> &str {
        &self.spec.runtime_config_name
    }
}
