//! Plays what a laptop lacks: nodes, their kubelets, a storage provisioner and a queue.
//!
//! Each part is a small controller that moves the objects of one kind towards what the [`Script`] of their namespace
//! says.

mod kubelet;
mod nodes;
mod queue;
mod script;
mod volumes;

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::StreamExt;
use kube::api::PostParams;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Api, Client, Resource, ResourceExt};
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;

pub use nodes::{Gpus, SimulatedNode};
pub use script::{PodScript, Script, Scripts};

const RETRY: Duration = Duration::from_millis(250);

/// Stops when dropped.
pub(crate) struct Simulator {
    client: Client,
    scripts: Scripts,
    parts: JoinSet<()>,
}

impl Simulator {
    pub async fn start(client: &Client, nodes: &[SimulatedNode], script: Script) -> Result<Self> {
        let create = PostParams::default();
        for node in nodes {
            Api::all(client.clone()).create(&create, &node.to_node()).await?;
        }
        Api::all(client.clone()).create(&create, &volumes::default_class()).await?;

        let mut simulator = Self { client: client.clone(), scripts: Scripts::new(script), parts: JoinSet::new() };
        simulator.play((), watcher::Config::default().fields("spec.nodeName!="), kubelet::tend);
        simulator.play((), watcher::Config::default(), volumes::provision);
        simulator.play((), watcher::Config::default(), volumes::reclaim);
        for kind in queue::KINDS {
            let queued = watcher::Config::default().labels(queue::LABEL);
            simulator.play(kind.resource(), queued, move |client, object, script| kind.admit(client, object, script));
        }
        Ok(simulator)
    }

    pub fn scripts(&self) -> Scripts {
        self.scripts.clone()
    }

    /// Calls `act` for an object whenever it or a script changes.
    fn play<K, Acted>(
        &mut self,
        kind: K::DynamicType,
        selection: watcher::Config,
        act: impl Fn(Client, Arc<K>, Script) -> Acted + Send + 'static,
    ) where
        K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
        K::DynamicType: Clone + Debug + Eq + Hash + Unpin + Send + Sync,
        Acted: Future<Output = kube::Result<Action>> + Send + 'static,
    {
        let (client, scripts) = (self.client.clone(), self.scripts.clone());
        let controller = Controller::new_with(Api::<K>::all_with(client.clone(), &kind), selection, kind)
            .reconcile_all_on(scripts.changes())
            .run(
                move |object, _| {
                    let script = scripts.get(&object.namespace().unwrap_or_default());
                    act(client.clone(), object, script)
                },
                |_, _, _| Action::requeue(RETRY),
                Arc::new(()),
            );
        self.parts.spawn(controller.for_each(|outcome| async {
            // Lost races, and kinds whose CRD is not installed, are ordinary here.
            if let Err(error) = outcome {
                tracing::debug!(%error, "the simulator will try again");
            }
        }));
    }
}
