//! The real process at its real limits. src/listener/tests.rs has each limit by itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, client::TlsStream};
use usher_crds::Amount;

use super::installation::{Installation, create_job, holds, leads, metric};
use super::reviews::{KAIWO_JOBS, Reviewer, review};
use super::{bad_input, observability, scaled};
use crate::harness::kinds::JOB;
use crate::harness::{Document, Mode, Process, assert_contains, block_on, eventually, text};
use crate::kaiwo::fixtures::job;

#[test]
fn bad_input_floods_and_a_storm_of_reconciles_leave_admission_working() {
    let mut usher = Installation::start_with(&[], |options| {
        options.server.families = ["kaiwo", "kthena", "aim", "beamlit", "codeflare"].map(str::to_owned).into();
        options.server.arguments.extend(crate::codeflare::arguments());
    });
    let (reviewer, url) = (Reviewer::new(&usher), usher.cluster.server().webhook_url() + KAIWO_JOBS);
    bad_input::every_route_answers_damaged_reviews(&usher);
    what_is_too_large_is_refused(&reviewer, &url);
    memory_stays_under_the_limit_of_the_chart(&usher, &reviewer, &url);
    reviews_do_not_wait_for_reconciles(&usher, &reviewer, &url);
    // No other cluster here has every family.
    observability::the_charts_test_passes_only_while_usher_answers(&mut usher);
}

fn with_unknown_field(value: &Value) -> Value {
    job("a", json!({"rayJob": {"spec": {"unknown": value}}}))
}

fn what_is_too_large_is_refused(reviewer: &Reviewer, url: &str) {
    let send = |body| block_on(reviewer.send(&url.replace("/mutate/", "/validate/"), body)).unwrap();
    let mut padded = review(&job("a", "{}"), &Value::Null);
    padded.resize(7 << 20, b' ');
    assert_eq!(send(padded.clone()).0, 200);
    padded.push(b' ');
    assert_eq!(send(padded), (413, "the body must have at most 7340032 bytes\n".to_owned()));

    let nested = String::from_utf8(review(&with_unknown_field(&json!("here")), &Value::Null)).unwrap();
    let nested = nested.replace("\"here\"", &("[".repeat(500_000) + &"]".repeat(500_000)));
    assert_contains(&send(nested.into()).1, "at most 50000 fields and list entries");
}

/// Connections that each hold as much as they can: a small body, but for its last byte.
async fn stall(usher_bundle: &[u8], address: &str, count: usize) -> Vec<TlsStream<TcpStream>> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(usher_bundle).flatten());
    let config = rustls::ClientConfig::builder_with_provider(usher_certs::crypto_provider().into());
    let config =
        config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    let connector = TlsConnector::from(Arc::new(config));
    let request = format!("POST {KAIWO_JOBS} HTTP/1.1\r\ncontent-length: 32768\r\n\r\n{}", " ".repeat(32_767));
    let open = async |_| {
        let socket = TcpStream::connect(address).await.ok()?;
        let mut stream = connector.connect("127.0.0.1".try_into().unwrap(), socket).await.ok()?;
        stream.write_all(request.as_bytes()).await.ok().map(|()| stream)
    };
    let mut streams = Vec::new();
    for _ in 0..count / 50 {
        streams.extend(join_all((0..50).map(&open)).await.into_iter().flatten());
    }
    streams
}

fn memory_stays_under_the_limit_of_the_chart(usher: &Installation, reviewer: &Reviewer, url: &str) {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    // Each is just within the limits, in the shape that takes the most memory for its size.
    let containers =
        json!({"job": {"spec": {"template": {"spec": {"containers": vec![json!({"name": "a"}); 9_900]}}}}});
    let bodies = [
        job("a", containers),
        with_unknown_field(&json!(vec![json!({"a": vec!["a"; 3]}); 9_900])),
        with_unknown_field(&json!("a".repeat(3 << 20))),
    ]
    .map(|object| review(&object, &object));
    let routes = [url.to_owned(), url.replace("/mutate/", "/validate/")];
    let each = || bodies.iter().flat_map(|body| routes.iter().map(move |route| reviewer.send(route, body.clone())));
    for answer in each() {
        let (status, text) = block_on(answer).unwrap();
        assert!(status == 200 && !text.contains("Too large"), "{status} {text}");
    }

    let (bundle, origin) = (usher.bundle(), usher.cluster.server().webhook_url());
    let flood = join_all((0..scaled(2, 6)).flat_map(|_| each()));
    let (stalled, answers) =
        block_on(async { tokio::join!(stall(&bundle, origin.trim_start_matches("https://"), 1200), flood) });
    assert!(stalled.len() > 600, "only {} connections were made", stalled.len());
    assert!(answers.iter().flatten().all(|(status, _)| [200, 408, 429].contains(status)));
    eventually("an apply beside the stalled connections", || create_job(&usher.api, "beside", Mode::DryRun));
    let admin = usher.cluster.server().admin_url();
    eventually("stalled clients to be turned away", || holds(metric(&admin, "usher_webhook_unserved_total") > 600.0));

    // Other systems have no /proc.
    if cfg!(target_os = "linux") {
        let peak = Process { pid: usher.cluster.server().pid().unwrap() }.peak_memory_mib();
        let peak = format!("{peak:.0}Mi");
        let values = include_str!("../../../charts/usher/values.yaml").json();
        let limit = text(&values["resources"]["limits"]["memory"]);
        println!("memory: {peak} at most, with {} stalled clients and {} large reviews", stalled.len(), answers.len());
        assert!(Amount::parse(&peak).unwrap() < Amount::parse(limit).unwrap(), "{peak} is over {limit}");
    }
}

fn reviews_do_not_wait_for_reconciles(usher: &Installation, reviewer: &Reviewer, url: &str) {
    let (admin, api, jobs) = (usher.cluster.server().admin_url(), usher.api.new_namespace(), scaled(100, 1000));
    usher.lease().patch("spec: {holderIdentity: someone-else, leaseDurationSeconds: 3600}");
    eventually("Usher to step down", || holds(!leads(&admin)));
    (0..jobs).for_each(|index| create_job(&api, &format!("job-{index}"), Mode::Store).unwrap());
    let mut calm: Vec<_> = (0..50).map(|_| reviewer.time_a_review(url)).collect();

    usher.lease().patch("spec: {holderIdentity: null}");
    let queued = || metric(&admin, "workqueue_depth");
    eventually("the storm", || holds(queued() > 20.0));
    let (start, mut stormy) = (Instant::now(), Vec::new());
    while stormy.is_empty() || queued() > 0.0 {
        assert!(start.elapsed() < Duration::from_mins(5), "the storm does not end");
        stormy.extend((0..5).map(|_| reviewer.time_a_review(url)));
    }
    let took = start.elapsed();
    eventually("every Job", || holds(api.list(JOB, "").len() == jobs));

    calm.sort();
    stormy.sort();
    let (usual, median, slowest) = (calm[calm.len() / 2], stormy[stormy.len() / 2], stormy[stormy.len() - 1]);
    println!(
        "storm of {jobs} jobs: {} reviews, median {median:.1?} ({usual:.1?} at rest), slowest {slowest:.1?}",
        stormy.len()
    );
    assert!(median < took / 10, "a review takes {median:?} in a storm of {took:?}");
}
