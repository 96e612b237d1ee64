//! One object: reading it, changing it and waiting on it.

use std::fmt;

use serde_json::{Value, json};

use super::api::{Api, Call, Mode, Reply};
use super::document::{brief, compare};
use super::kinds::{EVENT, Kind};
use super::{Document, items, text};

pub struct Object {
    pub api: Api,
    pub name: String,
    api_version: String,
    kind: String,
}

impl Object {
    pub(super) fn new(api: Api, kind: Kind, name: &str) -> Self {
        Self { api, name: name.to_owned(), api_version: kind.api_version.to_owned(), kind: kind.name.to_owned() }
    }

    /// The object of another kind that has the same name, such as a workload's main child.
    pub fn namesake(&self, kind: Kind) -> Self {
        self.api.object(kind, &self.name)
    }

    #[track_caller]
    pub fn get(&self) -> Value {
        self.call(&Call::Get(&self.name)).accepted()
    }

    #[track_caller]
    pub fn try_get(&self) -> Option<Value> {
        let reply = self.call(&Call::Get(&self.name));
        if reply.code == 404 { None } else { Some(reply.accepted()) }
    }

    #[track_caller]
    pub fn assert_absent(&self) {
        assert_eq!(self.try_get(), None, "{self} exists");
    }

    /// Its UID and generation, which stay the same for as long as it is neither replaced nor its spec changed.
    #[track_caller]
    pub fn revision(&self) -> (Value, Value) {
        let metadata = &self.get()["metadata"];
        (metadata["uid"].clone(), metadata["generation"].clone())
    }

    /// Sends a JSON merge patch.
    #[track_caller]
    pub fn patch(&self, change: impl Document) {
        self.try_patch(change).accepted();
    }

    #[track_caller]
    pub fn try_patch(&self, change: impl Document) -> Reply {
        self.call(&Call::Patch(&self.name, &change.json()))
    }

    #[track_caller]
    pub fn patch_status(&self, status: impl Document) {
        self.call(&Call::PatchPart("status", &self.name, &json!({"status": status.json()}))).accepted();
    }

    /// Goes through the `scale` subresource, as an autoscaler does, and returns the Scale.
    #[track_caller]
    pub fn scale(&self, replicas: u32) -> Value {
        self.call(&Call::PatchPart("scale", &self.name, &json!({"spec": {"replicas": replicas}}))).accepted()
    }

    /// Reads, changes and replaces it, again if another writer came between.
    #[track_caller]
    pub fn edit(&self, change: impl Fn(&mut Value)) {
        let reply = self.api.eventually(&format!("an edit of {self} without a conflict"), || {
            let mut object = self.get();
            change(&mut object);
            let reply = self.api.try_replace(object, Mode::Store);
            if reply.code == 409 { Err(reply.refused().to_owned()) } else { Ok(reply) }
        });
        reply.accepted();
    }

    #[track_caller]
    pub fn delete(&self) {
        self.call(&Call::Delete(&self.name)).accepted();
    }

    /// Waits until it exists and passes `check`, whose error says what is amiss.
    #[track_caller]
    pub fn wait_until(&self, awaited: &str, check: impl Fn(&Value) -> Result<(), String>) -> Value {
        self.api.eventually(&format!("{self} {awaited}"), || {
            let object = self.try_get().ok_or("it does not exist")?;
            check(&object).map_err(|fault| format!("{fault}\nits status: {}", object["status"]))?;
            Ok(object)
        })
    }

    #[track_caller]
    pub fn wait_to_exist(&self) -> Value {
        self.wait_until("to exist", |_| Ok(()))
    }

    /// Patterns are those of [`super::assert_matches`].
    #[track_caller]
    pub fn wait_to_match(&self, pattern: impl Document) -> Value {
        let pattern = pattern.json();
        self.wait_until(&format!("to match {pattern}"), |object| compare(object, &pattern, ""))
    }

    /// Waits for an object of the same name and another UID than `old`.
    #[track_caller]
    pub fn wait_to_replace(&self, old: &Value) -> Value {
        self.wait_until("to be created anew", |object| {
            if object["metadata"]["uid"] == old["metadata"]["uid"] { Err("the old one".to_owned()) } else { Ok(()) }
        })
    }

    #[track_caller]
    pub fn wait_to_go(&self) {
        self.api.eventually(&format!("{self} to go"), || match self.try_get() {
            None => Ok(()),
            Some(object) => Err(brief(&object)["metadata"].to_string()),
        });
    }

    /// The condition of this type, or null.
    #[track_caller]
    pub fn condition(&self, name: &str) -> Value {
        condition(&self.get(), name).clone()
    }

    /// Returns the condition's message.
    #[track_caller]
    pub fn wait_for_condition(&self, name: &str, holds: bool, reason: &str) -> String {
        let pattern = json!({"status": if holds { "True" } else { "False" }, "reason": reason});
        let object = self.wait_until(&format!("to have {name} {pattern}"), |object| {
            compare(condition(object, name), &pattern, name)
        });
        condition(&object, name)["message"].as_str().unwrap_or_default().to_owned()
    }

    /// Waits for the condition to be True, for any reason, and returns its message.
    #[track_caller]
    pub fn wait_to_be(&self, name: &str) -> String {
        let pattern = json!({"status": "True"});
        let object =
            self.wait_until(&format!("to be {name}"), |object| compare(condition(object, name), &pattern, name));
        condition(&object, name)["message"].as_str().unwrap_or_default().to_owned()
    }

    /// Waits for an event of this type and reason whose message has all of `words`.
    #[track_caller]
    pub fn wait_for_event(&self, severity: &str, reason: &str, words: &[&str]) {
        self.api.eventually(&format!("a {severity} event {reason} on {self} that says {words:?}"), || {
            let events = self.events();
            let says_all = |event: &Value| words.iter().all(|word| text(&event["message"]).contains(word));
            if events.iter().any(|event| event["type"] == severity && event["reason"] == reason && says_all(event)) {
                return Ok(());
            }
            let lines: Vec<_> =
                events.iter().map(|it| format!("{} {} {}", it["type"], it["reason"], it["message"])).collect();
            Err(lines.join("\n"))
        });
    }

    /// How often an event of this reason has been reported.
    #[track_caller]
    pub fn event_count(&self, reason: &str) -> u64 {
        let events = self.events();
        events.iter().filter(|event| event["reason"] == reason).map(|event| event["count"].as_u64().unwrap_or(1)).sum()
    }

    #[track_caller]
    fn events(&self) -> Vec<Value> {
        let metadata = &self.get()["metadata"];
        // Events about cluster-scoped objects are kept in `default`.
        let mut events = self.api.within(metadata["namespace"].as_str().unwrap_or("default")).list(EVENT, "");
        events.retain(|event| event["involvedObject"]["uid"] == metadata["uid"]);
        events
    }

    #[track_caller]
    fn call(&self, call: &Call) -> Reply {
        self.api.call(Kind { api_version: &self.api_version, name: &self.kind }, call)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.kind, self.name)
    }
}

fn condition<'a>(object: &'a Value, name: &str) -> &'a Value {
    items(&object["status"]["conditions"]).iter().find(|condition| condition["type"] == name).unwrap_or(&Value::Null)
}
