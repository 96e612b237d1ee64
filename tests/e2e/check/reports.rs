//! What is printed, where it points, and the exit status.

use serde_json::json;

use super::{Desk, Ran, job};
use crate::harness::{assert_contains, assert_matches};

const INTEL: &str = r#"spec.gpuVendor: Invalid value: "intel": must be amd or nvidia"#;

#[test]
fn a_fault_is_shown_as_a_compiler_would() {
    let ran = Desk::with([("job.yaml", job("gpuVendor: intel # wrong\n  gpus: 1"))]).usher("check job.yaml");
    let expected = [
        &format!("error: {INTEL}"),
        " --> job.yaml:5:3",
        "  |",
        "5 |   gpuVendor: intel # wrong",
        "  |   ^^^^^^^^^^^^^^^^ in KaiwoJob default/a",
    ];
    assert_eq!(ran.out.lines().take(5).collect::<Vec<_>>(), expected);
    assert_contains(&ran.out, "0 accepted, 1 refused, 0 of other kinds passed over; 1 error and 0 warnings in 1 file");
    assert_eq!(ran.code, 1);
}

#[test]
fn a_finding_points_at_its_field_in_any_form_of_file() {
    let first = job("gpus: 0").replace("{name: a}", "{name: c}");
    let second = format!("# é\r\n{first}---\r\n{}", job("env: [{name: é}, {nmae: B}]"));
    let minified = r#"{"apiVersion":"v1","kind":"Secret"} {"apiVersion":"kaiwo.silogen.ai/v1alpha1","kind":"KaiwoJob","metadata":{"name":"b"},"spec":{"gpus":"x"}}"#;
    let desk = Desk::with([
        ("1.yaml", second),
        ("2.json", minified.to_owned()),
        ("3.yaml", job("resources:\n    limits:\n      amd.com/gpu: lots")),
        ("4.yaml", job("gpus: 0").replace("{name: a}", "{}")),
    ]);
    let findings = desk.findings(".");
    let starts = [
        "1.yaml:12:21 error spec.env[1].nmae: Unknown field: did you mean name?".to_owned(),
        format!("2.json:1:{} error spec.gpus: ", minified.find("\"gpus").unwrap() + 1),
        "3.yaml:7:7 error spec.resources.limits[amd.com/gpu]: ".to_owned(),
        "4.yaml:3:1 error metadata.name: Required value".to_owned(),
    ];
    assert_eq!(findings.len(), starts.len(), "{findings:#?}");
    findings.iter().zip(&starts).for_each(|(finding, start)| assert!(finding.starts_with(start), "{finding}"));
}

#[test]
fn a_broken_document_or_a_missing_file_stops_nothing_else() {
    let desk =
        Desk::with([("a.yaml", format!("{}---\n{}", job("gpus: 1\n   bad: 2"), job("gpuVendor: intel\n  gpus: 1")))]);
    let findings = desk.findings("a.yaml gone.yaml");
    assert!(findings[0].starts_with("a.yaml:6:") && findings[0].contains("not valid YAML"), "{findings:#?}");
    assert_eq!(findings[1], format!("a.yaml:12:3 error {INTEL}"));
    assert_contains(&findings[2], "gone.yaml:null:null error : cannot be read");
}

#[test]
fn a_slip_in_the_kind_or_version_is_named_and_not_passed_over() {
    for (right, wrong, advice) in [
        ("KaiwoJob", "KaiwoJobs", "kind: Invalid value: \"KaiwoJobs\": did you mean KaiwoJob?"),
        ("KaiwoJob", "\u{ff2b}aiwo\u{ff2a}\u{ff4f}\u{ff42}", "must be ASCII"),
        ("kind: ", "kind:\u{a0}", "it holds a no-break space"),
        ("apiVersion", "```yaml\napiVersion", "remove the Markdown fence"),
        ("v1alpha1", "v1", "did you mean kaiwo.silogen.ai/v1alpha1?"),
        ("kaiwo.silogen.ai/v1alpha1", "batch/v1", "did you mean kaiwo.silogen.ai/v1alpha1?"),
        ("gpus: 0", "gpus: {{ .Values.gpus }} x", "if this is a template"),
        ("silogen", "silgen", "did you mean kaiwo.silogen.ai/v1alpha1?"),
    ] {
        assert_contains(&Desk::with([("a", job("gpus: 0").replace(right, wrong))]).findings("a")[0], advice);
    }
    let desk = Desk::with([("a", job("gpus: 0").replace("KaiwoJob", "GpuWorkload"))]);
    assert_eq!(desk.usher("check -o json a").succeeded().json()["passedOver"], json!({"GpuWorkload": 1}));
    Desk::with([("a", "{apiVersion: v1, kind: Policy}")]).usher("check a").succeeded();

    let unquoted = "{apiVersion: batch/v1, kind: Job, metadata: {labels: {kaiwo.silogen.ai/managed: true}}}";
    assert_contains(&Desk::with([("a", unquoted)]).findings("a")[0], "put it in quotes");
}

#[test]
fn braces_inside_a_script_draw_no_hint_about_templates() {
    let finding = &Desk::with([("a", job("entrypoint: echo {{ x }}\n   gpus: 1"))]).findings("a")[0];
    assert!(finding.contains("not valid YAML") && !finding.contains("template"), "{finding}");
}

#[test]
fn an_object_that_its_file_defines_twice_draws_a_warning() {
    let desk = Desk::with([("twice", [job("gpus: 0"), job("gpus: 0")].join("---\n")), ("once", job("gpus: 0"))]);
    let findings = desk.findings("twice once");
    assert!(findings.len() == 1 && findings[0].starts_with("twice:9:12 warning metadata.name"), "{findings:#?}");
}

#[test]
fn the_exit_status_tells_accepted_refused_and_wrong_usage_apart() {
    let desk = Desk::with([("warned.yaml", job("gpus: 0\n  gpus: 0")), ("empty.yaml", String::new())]);
    assert_contains(&desk.findings("warned.yaml")[0], "5:3 warning spec.gpus: ignored, since the key is written again");
    for (arguments, code) in [
        ("check warned.yaml", 0),
        ("check --deny-warnings warned.yaml", 1),
        ("check empty.yaml", 1),
        ("check empty.yaml warned.yaml", 0),
        ("check", 2),
        ("check --output=xml warned.yaml", 2),
        ("check - --stored -", 2),
    ] {
        assert_eq!(desk.usher(arguments).code, code, "{arguments}");
    }
}

#[test]
fn a_folder_is_searched_for_manifests_and_each_is_read_once() {
    let broken = "{{ .Values }}: [".to_owned();
    let desk = Desk::with([
        ("a/b/deep.YML", job("gpus: 0")),
        ("a/notes.txt", broken.clone()),
        (".hidden/x.yaml", broken.clone()),
        ("other/values.yaml", "replicas: 2".to_owned()),
        ("other/template.yaml", broken),
        ("ours/cut.yaml", job("env: [")),
    ]);
    assert_matches(&desk.usher("check -o json a a/b/deep.YML").succeeded().json(), "{files: 1, accepted: 1}");
    assert_eq!(desk.findings(".").len(), 3);
    let kept = desk.findings("--ignore-other-files .");
    assert!(kept.len() == 1 && kept[0].starts_with("ours/cut.yaml"), "{kept:#?}");
}

#[test]
fn sarif_and_github_name_the_file_and_line() {
    let desk = Desk::with([("a,b%.yaml", job("gpuVendor: intel\n  gpus: 1"))]);
    let region = json!({"artifactLocation": {"uri": "a%2Cb%25.yaml"}, "region": {"startLine": 5, "startColumn": 3}});
    let message = format!("KaiwoJob default/a: {INTEL}");
    let result = json!({"level": "error", "message": {"text": message}, "locations": [{"physicalLocation": region}]});
    assert_matches(
        &desk.usher("check -o sarif .").json(),
        json!({"version": "2.1.0", "runs": [{"results": [result]}]}),
    );
    let command = format!("::error file=a%2Cb%25.yaml,line=5,col=3::{message}");
    assert_eq!(desk.usher("check -o github .").out.lines().next(), Some(command.as_str()));
}

#[test]
fn colour_is_left_out_of_a_pipe_unless_forced_and_never_shown_with_no_color() {
    let desk = Desk::with([("a", job("gpuVendor: \"\\e[31m\"\n  gpus: 1"))]);
    let is_coloured = |variables: &[&str]| {
        Ran::of(desk.command("check a").envs(variables.iter().map(|name| (name, "1"))), b"").out.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn defaulted_objects_go_to_standard_output_and_pass_again_unchanged() {
    let desk = Desk::with([("a", job("gpus: 0"))]);
    let first = desk.usher("check --defaulted --namespace team a").succeeded();
    assert_contains(&first.out, "clusterQueue: kaiwo");
    assert_contains(&first.out, "namespace: team");
    assert_contains(&first.err, "1 accepted");
    assert_eq!(Ran::of(&mut desk.command("check --defaulted -"), first.out.as_bytes()).out, first.out);
}
