use std::{ops::RangeInclusive, time::Duration};

use url::Url;
use usher_crds::{
    beamlit::offloading::{Confidential, RemoteBackend},
    destination::{self, IpNet, Tenant},
};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Present while the sync is on.
    pub sync: Option<WorkspaceAccess>,
    /// `$workspace` while the sync is off.
    pub workspace: String,
    pub default_backend: Option<DefaultBackend>,
    /// Where External metrics are read, in place of the external metrics API.
    pub prometheus: Option<Url>,
    pub gateway: Gateway,
    pub timers: Timers,
}

#[derive(Clone, Debug)]
pub struct WorkspaceAccess {
    pub base_url: Url,
    pub client_id: String,
    pub client_secret: Confidential,
    /// Whether remote objects that Usher did not make may be changed and deleted.
    pub adopt_existing: bool,
}

/// The administrator's backend, whose Secret is in Usher's namespace.
#[derive(Clone, Debug)]
pub struct DefaultBackend {
    pub backend: RemoteBackend,
    /// Who may use it; everyone, if absent.
    pub namespaces: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Gateway {
    /// Its Service, in Usher's namespace.
    pub service: String,
    pub admin_port: u16,
    /// Asked about routes in place of each pod, where pods cannot be reached.
    pub admin_url: Option<Url>,
    pub ports: RangeInclusive<u16>,
    pub denied: Vec<IpNet>,
    pub allowed: Vec<IpNet>,
    pub cluster_domain: String,
}

#[derive(Clone, Copy, Debug)]
pub struct Timers {
    /// Between readings of the metrics.
    pub interval: Duration,
    /// How long readings must be high, low or failed before the trigger follows.
    pub window: Duration,
    pub cooldown: Duration,
    pub stale_after: Duration,
    /// How long a route outlives the slices that lead to it.
    pub drain: Duration,
    /// How long a Service stays rewired with no ready gateway pod.
    pub gateway_grace: Duration,
    /// The least time between two removals of a Service's selector.
    pub rewire_pause: Duration,
    /// Between checks of a remote object.
    pub resync: Duration,
    /// How long a remote object's deletion may fail before it is left behind.
    pub orphan_after: Duration,
}

impl Default for Gateway {
    fn default() -> Self {
        Self {
            service: "usher-gateway".to_owned(),
            admin_port: 8081,
            admin_url: None,
            ports: 20000..=20249,
            denied: Vec::new(),
            allowed: Vec::new(),
            cluster_domain: "cluster.local".to_owned(),
        }
    }
}

impl Default for Timers {
    fn default() -> Self {
        Self {
            interval: Duration::from_secs(5),
            window: Duration::from_secs(5),
            cooldown: Duration::from_secs(30),
            stale_after: Duration::from_mins(2),
            drain: Duration::from_secs(5),
            gateway_grace: Duration::from_secs(10),
            rewire_pause: Duration::from_mins(1),
            resync: Duration::from_mins(10),
            orphan_after: Duration::from_mins(10),
        }
    }
}

impl Settings {
    pub fn default_backend_for(&self, namespace: &str) -> Option<&RemoteBackend> {
        let DefaultBackend { backend, namespaces } = self.default_backend.as_ref()?;
        namespaces.as_ref().is_none_or(|listed| listed.iter().any(|it| it == namespace)).then_some(backend)
    }

    /// Where the objects of a namespace may send requests, as far as a host's text tells.
    pub fn destinations_of(&self, namespace: &str) -> destination::Policy {
        destination::Policy {
            denied: self.gateway.denied.clone(),
            allowed: self.gateway.allowed.clone(),
            cluster_domain: Some(self.gateway.cluster_domain.clone()),
            tenant: Some(Tenant { namespace: namespace.to_owned(), ..Tenant::default() }),
            ..destination::Policy::default()
        }
    }
}
