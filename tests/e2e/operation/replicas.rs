//! Two replicas: both serve reviews, one leads.

use super::installation::{holds, leads, metric, reconcile_a_job};
use super::network::Link;
use super::observability::RECONCILES;
use super::pair::Pair;
use super::replica::Replica;
use super::reviews::{KAIWO_JOBS, Reviewer};
use super::scaled;
use crate::harness::eventually;
use crate::harness::kinds::SECRET;

#[test]
fn replicas_come_go_and_are_cut_off_with_no_failed_apply_and_never_two_leaders() {
    let mut pair = Pair::start(&[]);
    let (api, secret) = (pair.usher.api.clone(), pair.usher.own(SECRET, "usher-tls"));
    let certificate = secret.get();

    pair.under_steady_applies("the leader's shutdown", |pair| {
        for round in 0..scaled(1, 10) {
            reconcile_a_job(&api, &format!("before-{round}"));
            let leader = pair.replicas.remove(pair.leader());
            assert!(metric(&pair.replicas[0].admin_url, RECONCILES) < 1.0, "it reconciles without the Lease");
            let holder = || pair.usher.lease().get()["spec"]["holderIdentity"].take();
            let first = holder();
            leader.stop();
            assert_ne!(holder(), first, "the Lease was left to expire");
            reconcile_a_job(&api, &format!("after-{round}"));
            pair.add();
        }
    });
    pair.under_steady_applies("rolling restart", |pair| (0..scaled(1, 10)).for_each(|_| pair.roll()));
    assert_eq!(secret.get(), certificate, "a replica did not adopt the certificate");

    for round in 0..scaled(1, 5) {
        cut_off_the_leader(&mut pair, round);
    }
}

fn cut_off_the_leader(pair: &mut Pair, round: usize) {
    pair.template.arguments = vec!["--lease-duration=6s".to_owned()];
    let api_server = pair.template.api_server();
    let link = Link::to(move || Some(api_server));
    let leader = pair.service.add(pair.template.by_way_of(link.address).start());
    // The follower goes first, so that it cannot take the Lease in between.
    pair.replicas.sort_by_key(|replica| leads(&replica.admin_url));
    pair.replicas.drain(..).for_each(Replica::stop);
    eventually("the only replica to lead", || holds(leads(&leader.admin_url)));
    pair.add();

    pair.under_steady_applies("a leader cut off from the API server", |pair| {
        link.cut();
        eventually("the other replica to lead", || {
            // In this order, a second leader cannot be an artefact of the time between the two looks.
            let has_taken_over = leads(&pair.replicas[0].admin_url);
            assert!(!(has_taken_over && leads(&leader.admin_url)), "two replicas lead");
            holds(has_taken_over)
        });
        let reconciles = metric(&leader.admin_url, RECONCILES);
        assert!(metric(&leader.admin_url, "usher_ready") > 0.0, "the outage made it unready");
        Reviewer::new(&pair.usher).time_a_review(&format!("https://{}{KAIWO_JOBS}", leader.webhooks));

        link.mend();
        reconcile_a_job(&pair.usher.api, &format!("after-the-cut-{round}"));
        assert!(metric(&leader.admin_url, RECONCILES) <= reconciles, "the old leader reconciles again");
    });
    pair.replicas.push(leader);
}
