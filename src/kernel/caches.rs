//! Keeps the store filled. A watch starts when it is first read, and is shared by all its readers.

use std::{
    convert::Infallible,
    pin::pin,
    sync::{Arc, Weak},
};

use anyhow::anyhow;
use futures::StreamExt;
use kube::runtime::{
    WatchStreamExt,
    watcher::{self, Event},
};
use parking_lot::{Mutex, RwLock};
use tokio::{
    sync::{Notify, watch},
    task::JoinSet,
};
use usher_crds::Kind;
use usher_webhooks::view::{Changes, Entry, Filter, Source, Store};

use super::{
    api::{Api, Raw, Served},
    discovery,
    schedule::Schedule,
};

/// Small pages keep the memory of a relist low.
pub(super) const PAGE_SIZE: u32 = 100;

pub struct Caches {
    pub store: Arc<Store>,
    /// Every watch that was asked for, oldest first.
    wanted: Mutex<Vec<&'static Source>>,
    more_wanted: Notify,
    /// True once the partners have been looked for; sent again whenever the answer changes.
    discovered: watch::Sender<bool>,
    schedule: RwLock<Weak<Schedule>>,
}

impl Caches {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            store: Arc::default(),
            wanted: Mutex::default(),
            more_wanted: Notify::new(),
            discovered: watch::Sender::new(false),
            schedule: RwLock::default(),
        })
    }

    /// Starts a watch, unless it runs already.
    pub fn want(&self, source: &'static Source) {
        let mut wanted = self.wanted.lock();
        if !wanted.contains(&source) {
            wanted.push(source);
            self.more_wanted.notify_one();
        }
    }

    /// What is still missing before `sources` can be read, if anything.
    pub fn awaited(&self, sources: &[&'static Source]) -> Option<String> {
        if !*self.discovered.borrow() {
            return Some("API discovery".to_owned());
        }
        let empty =
            |source: &&&'static Source| self.store.served(source.kind).is_some() && !self.store.is_filled(source);
        sources.iter().find(empty).map(|source| format!("the list of {}", source.kind.plural))
    }

    /// Runs discovery and the watches. It returns only if one of them dies.
    pub async fn run(self: Arc<Self>, api: Api, partners: Vec<&'static Kind>) -> anyhow::Error {
        let mut tasks = JoinSet::new();
        tasks.spawn(discovery::run(api.clone(), partners, self.clone()));
        let mut started = 0;
        loop {
            for source in self.wanted.lock().iter().skip(started) {
                tasks.spawn(self.clone().follow(api.clone(), source));
                started += 1;
            }
            tokio::select! {
                () = self.more_wanted.notified() => {}
                Some(Err(error)) = tasks.join_next() => return anyhow!(error).context("a watch died"),
            }
        }
    }

    pub(super) fn report_to(&self, schedule: &Arc<Schedule>) {
        *self.schedule.write() = Arc::downgrade(schedule);
    }

    pub(super) fn set_served(&self, found: &[(&'static Kind, Option<&'static str>)]) {
        let mut topics = Vec::new();
        for (kind, version) in found {
            if let Some(topic) = self.store.set_served(kind, *version) {
                tracing::info!(kind = kind.name, version = version.unwrap_or("none"), "a partner's API came or went");
                topics.push(topic);
            }
        }
        self.discovered.send_replace(true);
        if let Some(schedule) = self.schedule.read().upgrade() {
            schedule.wake_readers(&topics);
        }
    }

    /// Puts the answer to a write into every cache that will hear of it anyway.
    pub(super) fn anticipate(&self, kind: &Kind, written: &Raw) {
        let sees = |source: &&Source| source.kind == kind && source.filter.admits(&written.meta);
        let sources: Vec<_> = self.wanted.lock().iter().copied().filter(sees).collect();
        for source in sources {
            if let Some(entry) = decode(source, written) {
                self.announce(source, &self.store.anticipate(source, entry));
            }
        }
    }

    fn announce(&self, source: &'static Source, changes: &Changes) {
        if let Some(schedule) = self.schedule.read().upgrade() {
            schedule.announce(source, changes);
        }
    }

    /// Watches for as long as the kind is served, at whichever version that is.
    async fn follow(self: Arc<Self>, api: Api, source: &'static Source) -> Infallible {
        let mut discovered = self.discovered.subscribe();
        loop {
            let version = self.store.served(source.kind);
            let feed = async {
                match version {
                    Some(version) => self.feed(&api, source, Served { kind: source.kind, version }).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = feed => {}
                _ = discovered.wait_for(|_| self.store.served(source.kind) != version) => {}
            }
            self.announce(source, &self.store.clear(source));
        }
    }

    async fn feed(&self, api: &Api, source: &'static Source, served: Served) {
        let (client, resource) = (api.client.clone(), served.resource());
        let objects: kube::Api<Raw> = match source.filter {
            Filter::Named { namespace, .. } if source.kind.namespaced => {
                kube::Api::namespaced_with(client, namespace, &resource)
            }
            _ => kube::Api::all_with(client, &resource),
        };
        let mut events = pin!(watcher::watcher(objects, watcher_config(source.filter)).default_backoff());
        let mut listed = Vec::new();
        while let Some(event) = events.next().await {
            let changes = match event {
                Ok(Event::Apply(raw)) => self.store.observe(source, &raw.meta, decode(source, &raw)),
                Ok(Event::Delete(raw)) => self.store.observe(source, &raw.meta, None),
                Ok(Event::InitDone) => self.store.fill(source, std::mem::take(&mut listed)),
                Ok(Event::Init) => {
                    listed.clear();
                    continue;
                }
                Ok(Event::InitApply(raw)) => {
                    listed.extend(decode(source, &raw));
                    continue;
                }
                Err(error) => {
                    log_watch_error(source.kind, &error);
                    continue;
                }
            };
            self.announce(source, &changes);
        }
    }
}

pub(super) fn log_watch_error(kind: &Kind, error: &watcher::Error) {
    match error {
        // An expired watch is routine, and is followed by a new list.
        watcher::Error::WatchError(status) if status.code == 410 => tracing::debug!(kind = kind.name, "watch expired"),
        _ => tracing::warn!(kind = kind.name, %error, "watch failed; retrying"),
    }
}

fn watcher_config(filter: Filter) -> watcher::Config {
    let config = watcher::Config::default().page_size(PAGE_SIZE);
    match filter {
        Filter::All => config,
        Filter::HasLabel(key) => config.labels(key),
        Filter::Label(key, value) => config.labels(&format!("{key}={value}")),
        Filter::Named { name, .. } => config.fields(&format!("metadata.name={name}")),
        Filter::Fields(selector) => config.fields(selector),
    }
}

/// An object that does not fit the shape is left out, and harms no other.
fn decode(source: &Source, raw: &Raw) -> Option<Entry> {
    let (namespace, name) = (&raw.meta.namespace, &raw.meta.name);
    let report = |problem: &String| tracing::warn!(kind = source.kind.name, namespace, name, problem, "cannot decode");
    source.decode(raw.meta.clone(), raw.json.get()).inspect_err(report).ok()
}
