//! Thousands of objects, at little cost to the test itself.

use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use futures::StreamExt;
use kube::api::{PostParams, WatchEvent, WatchParams};
use kube::core::{PartialObjectMeta, Request};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::task::JoinHandle;

use super::api::Call;
use super::kinds::Kind;
use super::{Api, block_on, text};

impl Api {
    /// Creates what `make` gives for each index below `count`, with `concurrency` requests in flight.
    #[track_caller]
    pub fn create_all(&self, count: u32, concurrency: usize, make: impl Fn(u32) -> Vec<Value>) {
        let create = |object: Value| {
            let collection = Request::new(Kind::of(&object).path(Some(&self.namespace)));
            self.client.request_text(collection.create(&PostParams::default(), object.to_string().into()).unwrap())
        };
        let answers = futures::stream::iter((0..count).flat_map(make)).map(create).buffer_unordered(concurrency);
        block_on(answers.for_each(async |answer| drop(answer.unwrap())));
    }
}

/// When objects of a kind were created in a namespace. Unlike a history, it sees metadata only and keeps none.
pub struct Arrivals {
    times: Arc<Mutex<Vec<Instant>>>,
    watch: JoinHandle<()>,
}

impl Arrivals {
    #[track_caller]
    pub fn from_now(api: &Api, kind: Kind) -> Self {
        let mut version = text(&api.call(kind, &Call::List("")).accepted()["metadata"]["resourceVersion"]).to_owned();
        let (client, request) = (api.client.clone(), Request::new(kind.path(Some(&api.namespace))));
        let times = Arc::<Mutex<Vec<_>>>::default();
        let log = times.clone();
        let follow = async move {
            loop {
                let request = request.watch_metadata(&WatchParams::default(), &version).unwrap();
                let mut events = pin!(client.request_events::<PartialObjectMeta>(request).await.unwrap());
                while let Some(event) = events.next().await {
                    let event = event.unwrap();
                    log.lock().extend(matches!(event, WatchEvent::Added(_)).then(Instant::now));
                    match event {
                        WatchEvent::Added(it) | WatchEvent::Modified(it) | WatchEvent::Deleted(it) => {
                            version = it.metadata.resource_version.unwrap();
                        }
                        WatchEvent::Bookmark(_) => {}
                        WatchEvent::Error(error) => panic!("the watch failed: {error:?}"),
                    }
                }
            }
        };
        Self { times, watch: block_on(async { tokio::runtime::Handle::current() }).spawn(follow) }
    }

    #[track_caller]
    pub fn count(&self) -> usize {
        assert!(!self.watch.is_finished(), "the watch has failed");
        self.times.lock().len()
    }

    #[track_caller]
    pub fn latest(&self) -> Instant {
        *self.times.lock().last().expect("something was created")
    }
}

impl Drop for Arrivals {
    fn drop(&mut self) {
        self.watch.abort();
    }
}
