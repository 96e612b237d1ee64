//! Every state that some objects pass through, for promises that must hold at each moment.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use futures::StreamExt;
use kube::api::{WatchEvent, WatchParams};
use kube::core::Request;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::task::JoinHandle;

use super::api::Call;
use super::kinds::Kind;
use super::{Api, block_on, items, text};

/// A watch, which ends when dropped.
pub struct History {
    /// The objects when it began.
    pub start: Vec<Value>,
    api: Api,
    kind: Kind<'static>,
    selector: String,
    changes: Arc<Mutex<Vec<Arc<Change>>>>,
    watch: JoinHandle<()>,
}

pub struct Change {
    pub object: Value,
    pub created: bool,
    pub gone: bool,
    pub seen: Instant,
}

impl Change {
    #[track_caller]
    pub fn name(&self) -> &str {
        text(&self.object["metadata"]["name"])
    }

    pub fn is_leaving(&self) -> bool {
        self.gone || !self.object["metadata"]["deletionTimestamp"].is_null()
    }
}

impl History {
    /// Follows the objects in the namespace that match a label selector, which may be empty.
    #[track_caller]
    pub fn from_now(api: &Api, kind: Kind<'static>, selector: &str) -> Self {
        let list = api.call(kind, &Call::List(selector)).accepted();
        let mut version = text(&list["metadata"]["resourceVersion"]).to_owned();
        let (client, request) = (api.client.clone(), Request::new(kind.path(Some(&api.namespace))));
        let selection = WatchParams::default().labels(selector);
        let changes = Arc::<Mutex<Vec<_>>>::default();
        let log = changes.clone();
        let follow = async move {
            // The API server may end a watch at any time, and the next one goes on from there.
            loop {
                let events = client.request_events::<Value>(request.watch(&selection, &version).unwrap()).await;
                let mut events = pin!(events.unwrap());
                while let Some(event) = events.next().await {
                    let (object, created, gone) = match event.unwrap() {
                        WatchEvent::Added(object) => (object, true, false),
                        WatchEvent::Modified(object) => (object, false, false),
                        WatchEvent::Deleted(object) => (object, false, true),
                        WatchEvent::Bookmark(_) => continue,
                        WatchEvent::Error(error) => panic!("the watch failed: {error:?}"),
                    };
                    text(&object["metadata"]["resourceVersion"]).clone_into(&mut version);
                    log.lock().push(Arc::new(Change { object, created, gone, seen: Instant::now() }));
                }
            }
        };
        let watch = block_on(async { tokio::runtime::Handle::current() }).spawn(follow);
        let start = items(&list["items"]).to_vec();
        Self { start, api: api.clone(), kind, selector: selector.to_owned(), changes, watch }
    }

    /// The changes that have arrived, in order. The latest may be missing.
    #[track_caller]
    pub fn so_far(&self) -> Vec<Arc<Change>> {
        assert!(!self.watch.is_finished(), "the watch has failed");
        self.changes.lock().clone()
    }

    /// All changes up to now, in order.
    #[track_caller]
    pub fn changes(&self) -> Vec<Arc<Change>> {
        let entry = |object: &Value| {
            (text(&object["metadata"]["name"]).to_owned(), object["metadata"]["resourceVersion"].clone())
        };
        self.api.eventually("the watch to catch up", || {
            let listed: BTreeMap<_, _> = self.api.list(self.kind, &self.selector).iter().map(entry).collect();
            let mut watched: BTreeMap<_, _> = self.start.iter().map(entry).collect();
            let changes = self.so_far();
            for change in &changes {
                watched.remove(change.name());
                watched.extend((!change.gone).then(|| entry(&change.object)));
            }
            if watched == listed { Ok(changes) } else { Err(format!("{watched:?}, not {listed:?}")) }
        })
    }

    /// The names of the objects created, sorted, and repeated if created again.
    #[track_caller]
    pub fn created(&self) -> Vec<String> {
        let mut names: Vec<_> = self.changes().iter().filter(|it| it.created).map(|it| it.name().to_owned()).collect();
        names.sort();
        names
    }

    /// The names of the objects deleted, in the order in which their deletion began.
    #[track_caller]
    pub fn deleted(&self) -> Vec<String> {
        let mut uids = std::collections::HashSet::new();
        let mut changes = self.changes();
        changes.retain(|change| change.is_leaving() && uids.insert(change.object["metadata"]["uid"].to_string()));
        changes.iter().map(|change| change.name().to_owned()).collect()
    }
}

impl Drop for History {
    fn drop(&mut self) {
        self.watch.abort();
    }
}
