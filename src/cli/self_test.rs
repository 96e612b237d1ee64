//! `usher self-test`, which the chart's test runs, since the image has no kubectl.
//!
//! An acceptance would also come from a cluster without webhooks. Only a refusal shows that Usher answered.

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, bail};
use clap::Args;
use kube::{Client, api::PostParams, core::Request};
use serde_json::Value;

use super::values;
use crate::{
    process,
    registry::{FAMILIES, Family, NAME},
};

const DEADLINE: Duration = Duration::from_secs(30);

#[derive(Args)]
pub struct SelfTest {
    /// Where the objects would be created.
    #[arg(long, value_parser = values::namespace)]
    namespace: String,
    /// Objects that fit their schema and break one of Usher's rules.
    #[arg(required = true, value_name = "JSON", value_parser = |text: &str| text.parse::<Value>())]
    objects: Vec<Value>,
}

impl SelfTest {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let client = Client::try_from(process::cluster_config().await?)?;
            for object in &self.objects {
                println!("{}", self.refusal(&client, object).await?);
            }
            Ok(ExitCode::SUCCESS)
        })
    }

    async fn refusal(&self, client: &Client, object: &Value) -> anyhow::Result<String> {
        let [api_version, name] = ["apiVersion", "kind"].map(|field| object[field].as_str().unwrap_or_default());
        let mut kinds = FAMILIES.into_iter().flat_map(Family::hooks).map(|hook| hook.kind);
        let kind = kinds.find(|kind| kind.is(api_version, name)).with_context(|| format!("{name:?} has no webhook"))?;
        let collection = Request::new(format!("/apis/{api_version}/namespaces/{}/{}", self.namespace, kind.plural));
        let request =
            collection.create(&PostParams { dry_run: true, ..PostParams::default() }, object.to_string().into())?;
        let answer = tokio::time::timeout(DEADLINE, client.request_text(request)).await;
        match answer.context("the API server did not answer in time")? {
            Err(kube::Error::Api(status)) if status.message.contains(&format!(".{NAME}\" denied the request")) => {
                Ok(format!("ok: Usher reviewed a {name}"))
            }
            Err(kube::Error::Api(status)) => bail!("a {name} did not reach Usher: {}", status.message),
            Err(error) => Err(error).context("cannot reach the API server"),
            Ok(_) => bail!("an invalid {name} was accepted, so its webhook is missing; helm upgrade restores it"),
        }
    }
}
