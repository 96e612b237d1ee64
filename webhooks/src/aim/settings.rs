//! What the administrator sets for the whole family.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use ipnet::IpNet;
use url::Url;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Where cluster-scoped objects find their pull secrets and run their Jobs. Empty means Usher's own namespace.
    pub system_namespace: String,
    /// How many discovery Jobs may be unfinished in the whole cluster.
    pub discovery_jobs: usize,
    /// The pause after a template's first failed discovery.
    pub discovery_backoff: Duration,
    pub registry: RegistrySettings,
}

/// How image registries are reached.
#[derive(Clone, Debug, Default)]
pub struct RegistrySettings {
    /// By registry, or under [`Self::EVERY_REGISTRY`] for all the others.
    pub mirrors: BTreeMap<String, Url>,
    pub plain_http: Vec<String>,
    /// Loopback and link-local addresses that may be reached all the same.
    pub allowed_ranges: Vec<IpNet>,
    /// PEM certificates to trust beside the system's.
    pub extra_cas: String,
    /// Credentials for registries that no pull secret covers.
    pub docker_config: Option<PathBuf>,
    pub docker_hub_api: Option<Url>,
    pub github_api: Option<Url>,
}

impl RegistrySettings {
    pub const EVERY_REGISTRY: &str = "*";
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            system_namespace: String::new(),
            discovery_jobs: 10,
            discovery_backoff: Duration::from_mins(1),
            registry: RegistrySettings::default(),
        }
    }
}

impl crate::Settings {
    /// Where an AIM object of `namespace`, which is empty for a cluster-scoped one, finds its secrets and runs its Jobs.
    pub fn aim_namespace<'a>(&'a self, namespace: &'a str) -> &'a str {
        let choices = [namespace, &self.aim.system_namespace, &self.namespace];
        choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or("aim-system")
    }
}
