//! The one call that a review can make.

use std::sync::Arc;

use kube::{Client, api::PostParams, core::Request};
use serde_json::Value;
use usher_crds::builtin::POD_TEMPLATE;
use usher_webhooks::{DryRun, DryRunResult};

use crate::metrics::Metrics;

pub fn through(client: Client, metrics: Arc<Metrics>) -> DryRun {
    Box::new(move |namespace, object| {
        let (client, metrics) = (client.clone(), metrics.clone());
        let collection = Request::new(format!("/api/v1/namespaces/{namespace}/{}", POD_TEMPLATE.plural));
        Box::pin(async move {
            let (outcome, result) = match create(&client, &collection, &object).await {
                Ok(()) => ("ok".to_owned(), DryRunResult::Accepted),
                Err(kube::Error::Api(status)) => (status.code.to_string(), DryRunResult::Refused(status)),
                Err(error) => ("unanswered".to_owned(), DryRunResult::Failed(error.to_string())),
            };
            // Apart from POST, where a refusal means a failed write.
            metrics.count_call("DRY-RUN", outcome);
            result
        })
    })
}

async fn create(client: &Client, collection: &Request, object: &Value) -> kube::Result<()> {
    let params = PostParams { dry_run: true, ..PostParams::default() };
    let request = collection.create(&params, object.to_string().into_bytes()).map_err(kube::Error::BuildRequest)?;
    client.request_text(request).await.map(drop)
}
