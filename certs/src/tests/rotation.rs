//! One replica, one event at a time.

use std::time::Duration;

use super::world::{CA, HOST, LEAF, OVERLAP, World, settings};
use crate::{
    Certificates, Lifetimes, NotReady, Settings, bundles::Kind, certificate::Certificate, plan, secret::Stage,
    serving::Serving,
};

const SECOND: Duration = Duration::from_secs(1);

fn served(replica: &Serving) -> Certificate {
    replica.leaf().unwrap().certificate
}

#[track_caller]
fn assert_reachable(world: &World, replica: &Serving) {
    assert_eq!(world.verify(&replica.leaf().unwrap()), Ok(()));
    assert_eq!(replica.readiness(world.now), Ok(()));
}

#[test]
fn the_first_start_takes_three_writes_and_then_rests() {
    let (mut world, replica) = (World::new(), Serving::default());
    assert_eq!(replica.readiness(world.now), Err(NotReady::NoCertificate));
    assert_eq!(world.converge(&replica), 3);
    assert_reachable(&world, &replica);

    let secret = world.secret.clone().unwrap();
    assert_eq!(secret.type_.unwrap(), "kubernetes.io/tls");
    assert_eq!(secret.data.unwrap().keys().collect::<Vec<_>>(), ["ca.crt", "ca.key", "rotation", "tls.crt", "tls.key"]);

    world.now += 5 * OVERLAP;
    assert_eq!(world.converge(&replica), 0);
    assert_eq!(world.converge(&Serving::default()), 0, "a restart wrote");
}

#[test]
fn a_verifier_whose_clock_is_behind_accepts_a_new_leaf() {
    let (mut world, replica) = World::running();
    world.now -= Duration::from_mins(30);
    assert_eq!(world.verify(&replica.leaf().unwrap()), Ok(()));
}

#[test]
fn the_leaf_is_renewed_at_two_thirds_of_its_life_under_the_same_ca() {
    let (mut world, replica) = World::running();
    let first = served(&replica);
    world.now += (LEAF * 2 / 3).saturating_sub(SECOND);
    assert_eq!(world.converge(&replica), 0);
    world.now += SECOND;
    assert_eq!(world.converge(&replica), 1);
    assert_ne!(served(&replica), first);
    assert_reachable(&world, &replica);
}

#[test]
fn a_new_ca_is_trusted_for_an_overlap_before_use_and_the_old_one_for_an_overlap_after() {
    let (mut world, replica) = World::running();
    let old_ca = world.stored().cas.remove(0);
    world.now += (CA * 2 / 3).saturating_sub(SECOND);
    world.converge(&replica);

    let mut after = |wait: Duration| {
        world.now += wait;
        world.converge(&replica);
        assert_reachable(&world, &replica);
        (world.roots(Kind::Validating).len(), served(&replica).is_signed_by(&old_ca))
    };
    assert_eq!(after(SECOND), (2, true));
    assert_eq!(after(OVERLAP.saturating_sub(SECOND)), (2, true));
    assert_eq!(after(SECOND), (2, false));
    assert_eq!(after(OVERLAP.saturating_sub(SECOND)), (2, false));
    assert_eq!(after(SECOND), (1, false));
}

#[test]
fn certificates_renew_unaided_when_the_clock_jumps_either_way() {
    let (mut world, replica) = World::running();
    for now in [world.now + 100 * CA, world.now - 100 * CA] {
        world.now = now;
        assert_eq!(replica.readiness(now), Err(NotReady::Expired));
        world.converge(&replica);
        assert_reachable(&world, &replica);
        assert_eq!(world.stored().cas.len(), 1);
    }
}

#[test]
fn a_stage_dated_far_ahead_does_not_stall_the_rotation() {
    let (mut world, replica) = World::running();
    world.delete_secret();
    world.converge(&replica);
    world.overwrite("rotation", b"trusted 2999-01-01T00:00:00Z");
    world.converge(&replica);
    assert_eq!(world.stored().stage, Stage::Trusted(world.now));
}

#[test]
fn a_shorter_lifetime_applies_to_the_certificate_in_service() {
    let mut world = World::new();
    world.settings.lifetimes = Lifetimes::default();
    let replica = Serving::default();
    world.converge(&replica);
    world.settings.lifetimes.leaf = LEAF;
    world.now += LEAF;
    world.converge(&replica);
    assert_eq!(served(&replica).not_after, world.now + LEAF);
}

#[test]
fn replicas_with_different_hosts_settle_on_a_leaf_for_both() {
    let (mut world, old) = World::running();
    let hosts = vec!["[0:0::1]".into(), "127.0.0.1".into(), "Usher.Example".into()];
    world.settings = Settings { hosts, ..settings() }.checked().unwrap();
    assert_eq!(world.converge(&Serving::default()), 1);
    world.settings = settings();
    assert_eq!(world.converge(&old), 0);
    assert_eq!(Vec::from_iter(served(&old).hosts), ["127.0.0.1", "::1", "usher.example", HOST]);
}

#[test]
fn a_deleted_secret_leads_to_a_new_ca_while_the_last_leaf_stays_in_service() {
    let (mut world, replica) = World::running();
    let before = replica.leaf().unwrap();
    world.delete_secret();
    world.converge(&replica);
    assert_eq!(served(&replica), before.certificate);
    assert_reachable(&world, &replica);

    for _ in 0..2 {
        world.now += OVERLAP;
        world.converge(&replica);
        assert_reachable(&world, &replica);
    }
    assert!(world.verify(&before).is_err(), "the lost CA is still trusted");
}

#[test]
fn any_damaged_key_of_the_secret_is_repaired() {
    let stranger = World::running().0.secret.unwrap().data.unwrap();
    for (key, foreign) in &stranger {
        for damage in [b"".as_slice(), b"\xff\x00", b"-----BEGIN CERTIFICATE-----\nAAAA\n", &foreign.0] {
            let (mut world, replica) = World::running();
            let before = replica.leaf().unwrap();
            world.overwrite(key, damage);
            world.converge(&replica);
            assert_eq!(world.verify(&before), Ok(()), "{key}: other replicas are cut off");
            assert_eq!(world.verify(&world.stored().leaf.unwrap()), Ok(()), "{key}");
            assert_reachable(&world, &replica);
        }
    }
}

#[test]
fn a_secret_restored_from_a_backup_does_not_cut_off_running_replicas() {
    let (mut world, replica) = World::running();
    let before = replica.leaf().unwrap();
    world.set_secret(World::running().0.secret.unwrap());
    world.converge(&Serving::default());
    assert_eq!(world.verify(&before), Ok(()));
}

#[test]
fn an_erased_bundle_costs_readiness_until_one_write_restores_it() {
    let (mut world, replica) = World::running();
    world.set_bundle(Kind::Validating, Vec::new());
    replica.observe(&world.snapshot(), &world.settings, world.now);
    assert_eq!(
        replica.readiness(world.now).unwrap_err().to_string(),
        "the caBundle of ValidatingWebhookConfiguration usher lacks the serving certificate's CA"
    );
    assert_eq!(world.converge(&replica), 1);
    assert_reachable(&world, &replica);
}

#[test]
fn a_missing_configuration_is_named_and_causes_no_write() {
    let (world, replica) = World::running();
    let mut snapshot = world.snapshot();
    snapshot.bundles.mutating = None;
    replica.observe(&snapshot, &world.settings, world.now);
    let reason = replica.readiness(world.now).unwrap_err().to_string();
    assert_eq!(reason, "MutatingWebhookConfiguration usher does not exist");
    assert!(plan::next_write(&snapshot, &world.settings, world.now).unwrap().is_none());
}

#[test]
fn debug_output_hides_the_keys() {
    let stored = World::running().0.stored();
    let (signer, leaf) = (stored.signer.unwrap(), stored.leaf.unwrap());
    let shown = format!("{signer:?} {leaf:?}");
    assert!(!shown.contains("PRIVATE KEY"));
    for key in [signer.key, leaf.key] {
        assert!(!shown.contains(&format!("{:?}", key.expose())));
    }
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let with = |ca, leaf, overlap| Settings { lifetimes: Lifetimes { ca, leaf, overlap }, ..settings() };
    for (settings, reason) in [
        (Settings { hosts: vec![], ..settings() }, "at least one host"),
        (Settings { hosts: vec!["a b".into()], ..settings() }, "neither a DNS name nor an IP address"),
        (with(CA, LEAF, Duration::ZERO), "at least 1s"),
        (with(CA, LEAF, LEAF / 5), "six times the overlap"),
        (with(LEAF, CA, OVERLAP), "at least the certificate lifetime"),
        (with(Duration::MAX, LEAF, OVERLAP), "100 years"),
    ] {
        let error = Certificates::new(settings).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
