//! Two replicas behind a Service, as the chart runs them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::installation::{Installation, create_job, leads};
use super::network::Service;
use super::replica::{Replica, Template};
use super::scaled;
use crate::harness::{Mode, eventually};

pub struct Pair {
    pub replicas: Vec<Replica>,
    pub service: Service,
    pub template: Template,
    pub usher: Installation,
}

impl Pair {
    pub fn start(arguments: &[&str]) -> Self {
        let mut usher = Installation::start(arguments);
        usher.stop();
        let (service, template) = (Service::of(&usher), Template::new(&usher, arguments));
        let mut pair = Self { replicas: Vec::new(), service, template, usher };
        pair.add();
        pair.add();
        eventually("the API server to call the Service", || create_job(&pair.usher.api, "first", Mode::DryRun));
        pair
    }

    #[track_caller]
    pub fn add(&mut self) {
        self.replicas.push(self.service.add(self.template.start()));
    }

    /// Replaces each replica as a Deployment does: the old one stops once the new one is ready.
    #[track_caller]
    pub fn roll(&mut self) {
        for _ in 0..self.replicas.len() {
            self.add();
            self.replicas.remove(0).stop();
        }
    }

    /// Its place in `replicas`.
    #[track_caller]
    pub fn leader(&self) -> usize {
        eventually("a leader", || self.replicas.iter().position(|it| leads(&it.admin_url)).ok_or("none".to_owned()))
    }

    /// Applies a job over and over during `disturbance`, and asserts that no apply fails.
    #[track_caller]
    pub fn under_steady_applies(&mut self, title: &str, disturbance: impl FnOnce(&mut Self)) {
        let (over, api) = (AtomicBool::new(false), self.usher.api.clone());
        let load = || {
            let mut outcomes = Vec::new();
            while !over.load(Ordering::Relaxed) {
                outcomes.push(create_job(&api, "steady", Mode::DryRun));
                std::thread::sleep(Duration::from_millis(50));
            }
            outcomes
        };
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let clients: Vec<_> = (0..scaled(1, 4)).map(|_| scope.spawn(load)).collect();
            let stop = SetOnDrop(&over);
            disturbance(self);
            drop(stop);
            clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
        });
        let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
        println!("{title}: {} applies, {} failed", outcomes.len(), failures.len());
        assert!(failures.is_empty(), "{title}: {failures:#?}");
        assert!(outcomes.len() >= 5, "{title}: too few applies were made");
    }
}

/// Ends the load even if the test panics, which would otherwise wait for those threads for ever.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
