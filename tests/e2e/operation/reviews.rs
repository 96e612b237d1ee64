//! Reviews sent straight to Usher, as the API server would never send them.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::installation::Installation;
use crate::harness::block_on;
use crate::kaiwo::fixtures::job;

pub const KAIWO_JOBS: &str = "/mutate/kaiwo.silogen.ai/v1alpha1/kaiwojobs";
pub const UID: &str = "0f0e7f52";

pub struct Reviewer(reqwest::Client);

pub fn review(object: &Value, old: &Value) -> Vec<u8> {
    let request = json!({"uid": UID, "name": "a", "namespace": "default", "userInfo": {"username": "admin"}, "object": object, "oldObject": old});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string().into()
}

impl Reviewer {
    pub fn new(usher: &Installation) -> Self {
        let roots = reqwest::Certificate::from_pem_bundle(&usher.bundle()).unwrap();
        Self(
            reqwest::Client::builder()
                .no_proxy()
                .tls_certs_only(roots)
                .timeout(Duration::from_mins(1))
                .build()
                .unwrap(),
        )
    }

    /// The status and the body of the answer.
    pub async fn send(&self, url: &str, body: Vec<u8>) -> reqwest::Result<(u16, String)> {
        let response = self.0.post(url).body(body).send().await?;
        Ok((response.status().as_u16(), response.text().await?))
    }

    /// Has a small job defaulted.
    #[track_caller]
    pub fn time_a_review(&self, url: &str) -> Duration {
        let (body, start) = (review(&job("a", "{}"), &Value::Null), Instant::now());
        let (status, answer) = block_on(self.send(url, body)).unwrap();
        assert!(status == 200 && answer.contains("JSONPatch"), "{status} {answer}");
        start.elapsed()
    }
}
