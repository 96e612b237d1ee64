//! The queries and the reading of their answers, against Debian's or any other real Prometheus.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde_json::json;
use usher_dev::Port;

use super::fixtures::{install_gateway, offloaded};
use super::mocks::Mock;
use super::prometheus::{external, wait_for_reading};
use super::traffic::Daemon;
use crate::harness::{Document, assert_contains, exclusive};

#[test]
#[ignore = "needs the program prometheus"]
fn a_real_prometheus_understands_every_form_of_query() {
    let step = Arc::new(AtomicU32::new(0));
    let (total, load) = (AtomicU32::new(0), step.clone());
    let exporter = Mock::start(false, move |_| {
        let (load, labels) = (load.load(Relaxed), r#"{a="1",b="2.0"}"#);
        let total = total.fetch_add(load, Relaxed);
        (
            200,
            format!("requests_total{labels} {total}\nwaiting{labels} {load}\nwaiting{{a=\"1\",b=\"2x0\"}} 9000\n")
                .into(),
        )
    });
    let (folder, port) = (tempfile::tempdir().unwrap(), Port::reserve().unwrap());
    let job = json!({"job_name": "model", "static_configs": [{"targets": [exporter.address]}]});
    let config = json!({"global": {"scrape_interval": "200ms"}, "scrape_configs": [job]});
    std::fs::write(folder.path().join("prometheus.yml"), config.to_string()).unwrap();
    let arguments = [
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        &format!("--web.listen-address={}", port.address()),
    ];
    let _prometheus = Daemon::spawn(Command::new("prometheus").current_dir(&folder).args(arguments));

    let mut cluster = exclusive();
    cluster.restart_usher_with(|options| {
        options.arguments.retain(|it| !it.starts_with("--beamlit-prometheus"));
        options.arguments.push(format!("--beamlit-prometheus-address={}", port.address()));
    });
    install_gateway(&cluster.api);
    let m = offloaded(&cluster.api, "chat", "{}");
    exporter.wait_for(&cluster.api, "/metrics", 3);

    let expressions = "[{key: b, operator: In, values: ['2.0', '3']}, {key: a, operator: Exists},
                        {key: c, operator: DoesNotExist}, {key: a, operator: NotIn, values: ['7']}]";
    for change in [
        external(
            "{name: requests_total, selector: {matchLabels: {a: '1', b: '2.0'}}}",
            "{type: AverageValue, averageValue: 5}",
        ),
        external(
            json!({"name": "waiting", "selector": {"matchExpressions": expressions.json()}}),
            "{type: Value, value: 5}",
        ),
        external(json!({"name": r#"scalar(waiting{b="2.0"}) + 5"#}), "{type: Value, value: 5}"),
    ] {
        step.store(0, Relaxed);
        m.edit_spec(change);
        wait_for_reading(&m, "Low");
        m.wait_for_share(0, "Normal");
        step.store(1000, Relaxed);
        m.wait_for_share(50, "MetricReached");
    }
    m.edit_spec(external("name: sum(waiting", "{type: Value, value: 5}"));
    assert_contains(&m.wait_for_condition("MetricsAvailable", false, "ReadFailed"), "refused the query");
    m.edit_spec(external("name: no_such_series", "{type: Value, value: 0}"));
    wait_for_reading(&m, "Low");
}
