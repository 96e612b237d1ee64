//! Whether the requester could do by hand what Usher is about to do in their name.
//!
//! Answers are never remembered, so a right that is taken away counts at once.

use std::fmt::{self, Display};

use futures::future::join_all;
use k8s_openapi::api::{
    authentication::v1::UserInfo,
    authorization::v1::{ResourceAttributes, SubjectAccessReviewSpec},
};
use kube::core::Status;
use tokio::time::Instant;
use usher_crds::Kind;

use super::{LiveChecks, by_deadline};
use crate::{Finding, findings::quoted};

/// Rights that the requester must have. A rule pushes it onto [`crate::Findings::access_checks`].
#[derive(Clone, Debug, PartialEq)]
pub struct AccessCheck {
    pub rights: Vec<Right>,
    /// Why they are needed, as a clause that can follow "because".
    pub because: &'static str,
    pub denial: Denial,
}

/// A verb on a kind: in the request's namespace, or across the cluster if the kind is cluster-scoped.
#[derive(Clone, Debug, PartialEq)]
pub struct Right {
    pub verb: &'static str,
    pub kind: &'static Kind,
    /// One object, or else all of them.
    pub name: Option<String>,
}

/// How a requester who lacks a right is told.
#[derive(Clone, Debug, PartialEq)]
pub enum Denial {
    /// The whole request is refused with 403, whatever else is wrong with it.
    Forbidden,
    /// As one more fault, at this path.
    FaultAt(String),
}

impl Display for Right {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.verb, self.kind.plural)?;
        self.name.iter().try_for_each(|name| write!(out, " named {}", quoted(name)))
    }
}

impl Right {
    fn question(&self, user: &UserInfo, namespace: &str) -> SubjectAccessReviewSpec {
        let attributes = ResourceAttributes {
            verb: Some(self.verb.to_owned()),
            group: Some(self.kind.group.to_owned()),
            version: Some(self.kind.version.to_owned()),
            resource: Some(self.kind.plural.to_owned()),
            namespace: self.kind.namespaced.then(|| namespace.to_owned()),
            name: self.name.clone(),
            ..ResourceAttributes::default()
        };
        let UserInfo { username: user, uid, groups, extra } = user.clone();
        SubjectAccessReviewSpec {
            user,
            uid,
            groups,
            extra,
            resource_attributes: Some(attributes),
            non_resource_attributes: None,
        }
    }
}

impl AccessCheck {
    /// A fault if the check has a path and is denied, and an error if it refuses the whole request.
    pub(super) async fn run(
        &self,
        live: &LiveChecks,
        user: &UserInfo,
        namespace: &str,
        deadline: Instant,
    ) -> Result<Option<Finding>, Box<Status>> {
        let ask = |right: &Right| by_deadline(deadline, (live.review_access)(right.question(user, namespace)));
        let answers = join_all(self.rights.iter().map(ask)).await;
        let name = user.username.as_deref().unwrap_or_default();
        let mut lacking = Vec::new();
        for (right, answer) in self.rights.iter().zip(answers) {
            match answer.flatten() {
                Ok(true) => {}
                Ok(false) => lacking.push(right.to_string()),
                Err(error) => {
                    tracing::warn!(namespace, error, "an access review failed, so its request was refused");
                    let message = format!("cannot find out whether user {name:?} may {right}; try again: {error}");
                    return Err(Box::new(Status::failure(&message, "InternalError").with_code(500)));
                }
            }
        }
        if lacking.is_empty() {
            return Ok(None);
        }
        let message =
            format!("user {name:?} may not {}, which is needed because {}", lacking.join(" or "), self.because);
        match &self.denial {
            Denial::Forbidden => Err(Box::new(Status::failure(&message, "Forbidden").with_code(403))),
            Denial::FaultAt(path) => Ok(Some(Finding { path: path.clone(), message: format!("Forbidden: {message}") })),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures::FutureExt;
    use parking_lot::Mutex;
    use serde_json::{Value, json};
    use usher_crds::{
        builtin::{NODE, SERVICE},
        to_json,
    };

    use super::*;
    use crate::{Findings, live::TIME_LIMIT};

    /// Runs one check of these verbs, each of which also says how the API server answers about it.
    /// Gives the faults or the refusal, and what was asked.
    async fn check(
        verbs: &[&'static str],
        kind: &'static Kind,
        denial: Denial,
    ) -> (Result<Vec<Finding>, Box<Status>>, Vec<Value>) {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        let review_access = move |question: SubjectAccessReviewSpec| {
            log.lock().push(to_json(&question));
            match question.resource_attributes.unwrap().verb.unwrap().as_str() {
                "hang" => std::future::pending().boxed(),
                "fail" => std::future::ready(Err("connection refused".to_owned())).boxed(),
                verb => std::future::ready(Ok(verb == "get")).boxed(),
            }
        };
        let live = LiveChecks::new(Box::new(|_, _| panic!("there is no template")), Box::new(review_access));
        let name = kind.namespaced.then(|| "chat".to_owned());
        let rights = verbs.iter().map(|verb| Right { verb, kind, name: name.clone() }).collect();
        let access_checks = vec![AccessCheck { rights, because: "Usher does", denial }];
        let mut findings = Findings { access_checks, ..Findings::default() };
        let user = json!({"username": "ada", "uid": "u-1", "groups": ["dev"], "extra": {"scopes": ["a"]}});
        let result = live.run(&serde_json::from_value(user).unwrap(), "team", &mut findings).await;
        (result.map(|()| findings.faults), std::mem::take(&mut asked.lock()))
    }

    fn at_field() -> Denial {
        Denial::FaultAt("spec.serviceRef".to_owned())
    }

    #[tokio::test]
    async fn the_question_names_the_whole_requester_and_the_kinds_scope() {
        let (result, asked) = check(&["get"], &SERVICE, Denial::Forbidden).await;
        assert_eq!(result.unwrap(), []);
        let attributes = json!({
            "verb": "get", "group": "", "version": "v1", "resource": "services", "namespace": "team", "name": "chat",
        });
        let question = json!({
            "user": "ada", "uid": "u-1", "groups": ["dev"], "extra": {"scopes": ["a"]}, "resourceAttributes": attributes,
        });
        assert_eq!(asked, [question]);
        let (_, asked) = check(&["get"], &NODE, Denial::Forbidden).await;
        assert_eq!(asked[0]["resourceAttributes"].get("namespace"), None);
    }

    #[tokio::test]
    async fn a_denial_names_the_user_and_only_what_is_lacking() {
        let status = check(&["patch", "get", "delete"], &NODE, Denial::Forbidden).await.0.unwrap_err();
        assert_eq!(status.code, 403);
        assert_eq!(
            status.message,
            r#"user "ada" may not patch nodes or delete nodes, which is needed because Usher does"#
        );
        let faults = check(&["update"], &SERVICE, at_field()).await.0.unwrap();
        assert_eq!(
            faults[0].to_string(),
            r#"spec.serviceRef: Forbidden: user "ada" may not update services named "chat", which is needed because Usher does"#
        );
    }

    #[tokio::test]
    async fn a_review_that_fails_or_hangs_refuses_within_the_time_limit() {
        let started = Instant::now();
        for (verbs, words) in [(["get", "fail"], "connection refused"), (["hang", "hang"], "no answer within 2s")] {
            let status = check(&verbs, &SERVICE, at_field()).await.0.unwrap_err();
            assert!(status.code == 500 && status.message.contains(words), "{status:?}");
        }
        assert!((TIME_LIMIT..2 * TIME_LIMIT).contains(&started.elapsed()));
    }
}
