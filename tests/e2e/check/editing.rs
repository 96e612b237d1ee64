//! Completions, schemas for editors and the pre-commit hook.

use std::process::Command;

use serde_json::{Value, json};

use super::{Desk, Ran, job};
use crate::harness::{Document, assert_contains, assert_matches, items, text};

fn desk() -> Desk {
    Desk::with([("good.yaml", job("gpus: 0")), ("bad.yaml", job("gpus: -1")), ("ci.yaml", "on: push".to_owned())])
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = desk().usher("completions bash").succeeded().out;
    let complete = |words: &str, call: &str| {
        let ask = format!("COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _usher usher {call}");
        Ran::of(&mut Command::new("bash"), format!("{script}\n{ask}; echo \"${{COMPREPLY[*]}}\"").as_bytes()).out
    };
    assert_eq!(complete("usher doc", "doc usher"), "doctor\n");
    assert_eq!(complete("usher check --deny-w", "--deny-w check"), "--deny-warnings\n");
    for shell in ["zsh", "fish", "powershell"] {
        assert_contains(&desk().usher(&format!("completions {shell}")).succeeded().out, "deny-warnings");
    }
}

#[test]
fn the_version_is_the_packages() {
    assert_eq!(desk().usher("--version").succeeded().out, format!("usher {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_kind_has_a_json_schema_that_the_index_picks_and_that_refuses_unknown_fields() {
    let desk = desk();
    desk.usher("schemas out").succeeded();
    let read = |name: &str| std::fs::read_to_string(desk.path().join("out").join(name)).unwrap();
    let parse = |name: &str| serde_json::from_str::<Value>(&read(name)).unwrap();
    let index = parse("all.json");
    let crds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crds/manifests")).unwrap();
    assert_eq!(items(&index["allOf"]).len(), crds.count());
    for choice in items(&index["allOf"]) {
        let file = text(&choice["then"]["$ref"]);
        assert_matches(&parse(file), json!({"properties": choice["if"]["properties"], "additionalProperties": false}));
        assert!(!read(file).contains("\"x-kubernetes-"), "{file}");
    }
    let spec = &parse("kaiwo.silogen.ai/kaiwojob_v1alpha1.json")["properties"]["spec"];
    let quantities = json!({"additionalProperties": {"type": ["integer", "string"]}});
    let fields = json!({
        "resources": {"properties": {"limits": quantities}},
        "rayJob": {"properties": {"spec": {"type": "object", "additionalProperties": null}}},
    });
    assert_matches(spec, json!({"additionalProperties": false, "properties": fields}));
}

#[test]
fn the_pre_commit_hooks_refuse_a_bad_manifest_and_ignore_other_yaml() {
    let hooks = include_str!("../../../.pre-commit-hooks.yaml").json();
    assert!(!items(&hooks).is_empty());
    for hook in items(&hooks) {
        let entry = text(&hook["entry"]).strip_prefix("usher ").unwrap();
        let codes =
            ["good.yaml ci.yaml", "ci.yaml", "bad.yaml"].map(|files| desk().usher(&format!("{entry} {files}")).code);
        assert_eq!(codes, [0, 0, 1]);
    }
}
