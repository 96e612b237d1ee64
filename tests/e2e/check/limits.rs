//! Input past a stated limit is refused, and the other files are still checked.

use super::{Desk, job};
use crate::harness::assert_contains;

#[track_caller]
fn assert_refused(content: &str, message: &str) {
    let desk = Desk::with([("big.yaml", content), ("good.yaml", &job("gpus: 0"))]);
    let ran = desk.usher("check .");
    assert_eq!(ran.code, 1, "{}", ran.err);
    assert_contains(&ran.out, message);
    assert_contains(&ran.out, "1 accepted");
}

#[test]
fn a_file_of_more_than_64_mib() {
    assert_refused(&"#".repeat((64 << 20) + 1), "larger than 64 MiB");
}

#[test]
fn an_object_that_the_api_server_or_the_webhook_would_not_take() {
    assert_refused(&job(&format!("entrypoint: {}", "a".repeat(3 << 20))), "at most 3 MiB");
    assert_refused(&job(&format!("env: [&e {{}}{}]", ", *e".repeat(10_000))), "at most 10000 maps");
}

#[test]
fn deep_nesting_also_by_aliases() {
    let nested = |depth, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    assert_refused(&job(&format!("env: {}", nested(120, ""))), "more than 100 levels");
    assert_refused(&job(&format!("a: &a {}\n  b: {}", nested(60, ""), nested(60, "*a"))), "more than 100 levels");
    assert_refused(&job(&format!("env: {}", nested(100_000, ""))), "big.yaml:5:");
    assert_refused(&format!("{{\"a\": {}}}", nested(100_000, "")), "big.yaml:1:");
}

#[test]
fn aliases_that_multiply() {
    let levels =
        (1..12).map(|level| format!("a{level}: &a{level} [{}]", vec![format!("*a{}", level - 1); 9].join(",")));
    assert_refused(
        &job(&format!("a0: &a0 x\n  {}", levels.collect::<Vec<_>>().join("\n  "))),
        "aliases expand to more",
    );
}

#[test]
fn a_flood_of_faults_is_cut_and_counted() {
    assert_refused(&job(&format!("gpuModels: [{}]", ["1"; 150].join(", "))), "50 more from here on are not listed");
}
