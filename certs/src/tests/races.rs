//! Replicas whose reads and writes interleave at random, while the Secret is being damaged.

use std::{
    collections::HashSet,
    time::{Duration, SystemTime},
};

use super::world::{OVERLAP, World};
use crate::{
    bundles::{Bundles, Configuration, Kind},
    plan::{self, Snapshot, Write},
    serving::Serving,
};

/// Where a replica stands between two calls to the API server.
#[derive(Default)]
enum Progress {
    #[default]
    Idle,
    ReadMutating(Configuration),
    ReadBundles(Bundles),
    Decided(Write),
}

#[derive(Default)]
struct Replica {
    serving: Serving,
    progress: Progress,
    gets_traffic: bool,
    /// The version last read, and when to look at the clock again if it stays the same.
    rest: Option<(u64, SystemTime)>,
}

impl Replica {
    /// Makes one call. Returns whether it was a write that lost a race.
    fn step(&mut self, world: &mut World) -> bool {
        match std::mem::take(&mut self.progress) {
            Progress::Idle if self.rest.is_some_and(|(read, until)| read == world.version && world.now < until) => {}
            Progress::Idle => {
                self.rest = Some((world.version, world.now + world.settings.lifetimes.poll_interval()));
                self.progress = Progress::ReadMutating(world.configuration(Kind::Mutating));
            }
            Progress::ReadMutating(mutating) => {
                let validating = Some(world.configuration(Kind::Validating));
                self.progress = Progress::ReadBundles(Bundles { mutating: Some(mutating), validating });
            }
            Progress::ReadBundles(bundles) => {
                let snapshot = Snapshot { bundles, stored: world.stored() };
                self.serving.observe(&snapshot, &world.settings, world.now);
                self.gets_traffic |= self.serving.readiness(world.now).is_ok();
                let write = plan::next_write(&snapshot, &world.settings, world.now).unwrap();
                self.progress = write.map_or(Progress::Idle, Progress::Decided);
            }
            Progress::Decided(write) => return !world.write(write),
        }
        false
    }
}

/// A linear congruential generator, so that a failing seed fails again.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        usize::try_from(self.0 >> 33).unwrap() % sides
    }
}

fn mishap(dice: &mut Dice, world: &mut World, replicas: &mut [Replica]) {
    match dice.roll(3) {
        0 => world.delete_secret(),
        1 => world.overwrite(["tls.crt", "tls.key", "ca.crt", "ca.key", "rotation"][dice.roll(5)], b"damaged"),
        _ => replicas[dice.roll(replicas.len())] = Replica::default(),
    }
}

#[test]
fn every_leaf_in_service_is_trusted_by_both_bundles_at_every_step() {
    let mut lost_races = 0;
    for seed in 0..4 {
        let (mut dice, mut world) = (Dice(seed), World::new());
        let mut replicas: [Replica; 3] = Default::default();
        let mut leaves = HashSet::new();
        let mut verified = HashSet::new();
        let (calm, end) = (world.now + 6 * OVERLAP, world.now + 10 * OVERLAP);
        while world.now < end {
            world.now += Duration::from_millis(600);
            if world.now < calm && dice.roll(40) == 0 {
                mishap(&mut dice, &mut world, &mut replicas);
            }
            lost_races += usize::from(replicas[dice.roll(3)].step(&mut world));
            for leaf in replicas.iter().filter(|it| it.gets_traffic).filter_map(|it| it.serving.leaf()) {
                assert!(leaf.certificate.is_valid_at(world.now), "seed {seed}: an expired leaf is served");
                // Signatures are slow in a debug build, so each combination is checked once.
                let bundles = [Kind::Mutating, Kind::Validating].map(|kind| world.bundle(kind).to_vec());
                if verified.insert((leaf.certificate.der.clone(), bundles)) {
                    assert_eq!(world.verify(&leaf), Ok(()), "seed {seed}, at {:?}", world.now);
                }
                leaves.insert(leaf.certificate.der);
            }
        }

        assert!(leaves.len() >= 2, "seed {seed}: only {} leaves were served", leaves.len());
        assert_eq!(world.roots(Kind::Mutating).len(), 1, "seed {seed}: the replicas did not settle on one CA");
        for replica in &replicas {
            world.converge(&replica.serving);
            assert!(replica.gets_traffic, "seed {seed}: a replica never became ready");
            assert_eq!(replica.serving.leaf().unwrap().certificate, world.stored().leaf.unwrap().certificate);
        }
    }
    assert!(lost_races > 0, "the replicas never raced");
}
