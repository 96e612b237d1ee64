//! A cluster made of documents.

use serde::Deserialize;
use serde_json::Value;
use usher_crds::{Kind, Meta};

use super::{Answers, Entry, Key, Need, Select, Source, Store, View};
use crate::Settings;

/// Runs rules and plans with no API server. Documents that do not decode are passed over, as in a cache.
pub struct Snapshot {
    documents: Vec<Value>,
    store: Store,
}

impl Snapshot {
    /// A cluster that holds `documents` and serves `partners` at their preferred versions.
    pub fn new(documents: Vec<Value>, partners: &[&'static Kind]) -> Self {
        Self::with_settings(Settings::default(), documents, partners)
    }

    pub fn with_settings(settings: Settings, documents: Vec<Value>, partners: &[&'static Kind]) -> Self {
        let store = Store::new(settings);
        for kind in partners {
            store.set_served(kind, Some(kind.version));
        }
        Self { documents, store }
    }

    /// Calls `read` until it has been given all that it asks for, and returns its last result.
    pub fn view<R>(&self, mut read: impl FnMut(&View) -> R) -> R {
        let mut answers = Answers::new();
        loop {
            let view = View::new(&self.store).with_answers(&answers);
            let result = read(&view);
            let needs = view.into_needs();
            if needs.is_empty() {
                return result;
            }
            for need in needs {
                self.meet(need, &mut answers);
            }
        }
    }

    fn meet(&self, need: Need, answers: &mut Answers) {
        match need {
            Need::Cache(feed) => {
                let is_seen = |meta: &Meta| Key::of(meta).is_within(&feed.namespace) && feed.source.filter.admits(meta);
                self.store.fill(&feed, self.entries(feed.source, is_seen));
            }
            Need::Answer(query) => {
                let entries = self.entries(query.source, |meta| {
                    meta.namespace == query.namespace
                        && match &query.select {
                            Select::Name(name) => meta.name == *name,
                            Select::Label(key, value) => meta.label(key) == Some(value),
                        }
                });
                answers.insert(query, entries);
            }
        }
    }

    fn entries(&self, source: &Source, wanted: impl Fn(&Meta) -> bool) -> Vec<Entry> {
        let of_kind = |document: &&Value| {
            document["apiVersion"]
                .as_str()
                .zip(document["kind"].as_str())
                .is_some_and(|(api, name)| source.kind.is(api, name))
        };
        let entry = |document: &Value| {
            let meta = Meta::deserialize(&document["metadata"]).ok().filter(&wanted)?;
            source.decode(meta, &document.to_string()).ok()
        };
        self.documents.iter().filter(of_kind).filter_map(entry).collect()
    }
}
