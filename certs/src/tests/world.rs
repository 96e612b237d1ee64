//! The Secret and both bundles, with the API server's compare-and-swap.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use k8s_openapi::{ByteString, api::core::v1::Secret};
use rustls::{
    RootCertStore,
    client::{WebPkiServerVerifier, danger::ServerCertVerifier},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};

use crate::{
    Keeper, Lifetimes, Settings,
    bundles::{Bundles, Configuration, Kind},
    keys::Leaf,
    plan::{self, Snapshot, Write},
    secret::Stored,
    serving::Serving,
};

pub const HOST: &str = "usher.usher-system.svc";
pub const OVERLAP: Duration = Duration::from_mins(1);
pub const LEAF: Duration = Duration::from_mins(9);
pub const CA: Duration = Duration::from_mins(30);

pub fn settings() -> Settings {
    Settings {
        namespace: "usher-system".into(),
        secret: "usher-tls".into(),
        keeper: Keeper::Usher,
        clients: None,
        webhook_configuration: "usher".into(),
        hosts: vec![HOST.into()],
        lifetimes: Lifetimes { ca: CA, leaf: LEAF, overlap: OVERLAP },
    }
}

pub struct World {
    pub now: SystemTime,
    pub settings: Settings,
    pub secret: Option<Secret>,
    /// The resource version and `caBundle` of each [`Kind`].
    bundles: [(u64, Vec<u8>); 2],
    /// Rises with every write.
    pub version: u64,
}

impl World {
    /// Just after `helm install`: no Secret, and empty bundles.
    pub fn new() -> Self {
        let now = SystemTime::UNIX_EPOCH + Duration::from_hours(500_000);
        Self { now, settings: settings(), secret: None, bundles: Default::default(), version: 0 }
    }

    /// At rest, with one ready replica.
    pub fn running() -> (Self, Serving) {
        let (mut world, replica) = (Self::new(), Serving::default());
        world.converge(&replica);
        (world, replica)
    }

    pub fn bundle(&self, kind: Kind) -> &[u8] {
        &self.bundles[kind as usize].1
    }

    pub fn set_bundle(&mut self, kind: Kind, pem: Vec<u8>) {
        self.version += 1;
        self.bundles[kind as usize] = (self.version, pem);
    }

    pub fn set_secret(&mut self, mut secret: Secret) {
        self.version += 1;
        secret.metadata.resource_version = Some(self.version.to_string());
        self.secret = Some(secret);
    }

    pub fn delete_secret(&mut self) {
        self.version += 1;
        self.secret = None;
    }

    pub fn overwrite(&mut self, key: &str, value: &[u8]) {
        if let Some(mut secret) = self.secret.take() {
            secret.data.get_or_insert_default().insert(key.into(), ByteString(value.to_vec()));
            self.set_secret(secret);
        }
    }

    pub fn configuration(&self, kind: Kind) -> Configuration {
        let (version, pem) = &self.bundles[kind as usize];
        Configuration::new(version.to_string(), [("jobs.usher".to_owned(), Some(ByteString(pem.clone())))])
    }

    pub fn stored(&self) -> Stored {
        Stored::read(self.secret.clone())
    }

    pub fn snapshot(&self) -> Snapshot {
        let [mutating, validating] = [Kind::Mutating, Kind::Validating].map(|kind| Some(self.configuration(kind)));
        Snapshot { bundles: Bundles { mutating, validating }, stored: self.stored() }
    }

    /// Returns false for a conflict.
    pub fn write(&mut self, write: Write) -> bool {
        match write {
            Write::Secret { secret, .. } => {
                let current = self.secret.as_ref().and_then(|it| it.metadata.resource_version.as_ref());
                if current != secret.metadata.resource_version.as_ref() {
                    return false;
                }
                self.set_secret(*secret);
            }
            Write::Injection { kind, patch } => {
                if patch["metadata"]["resourceVersion"] != self.configuration(kind).resource_version {
                    return false;
                }
                let pem = patch["webhooks"][0]["clientConfig"]["caBundle"].clone();
                self.set_bundle(kind, serde_json::from_value::<ByteString>(pem).unwrap().0);
            }
        }
        true
    }

    /// Lets one replica work until nothing is due, and counts its writes.
    pub fn converge(&mut self, replica: &Serving) -> usize {
        for writes in 0..10 {
            let snapshot = self.snapshot();
            replica.observe(&snapshot, &self.settings, self.now);
            match plan::next_write(&snapshot, &self.settings, self.now).unwrap() {
                Some(write) => assert!(self.write(write), "a write conflicted with nobody"),
                None => return writes,
            }
        }
        panic!("the plan does not settle");
    }

    pub fn roots(&self, kind: Kind) -> RootCertStore {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(CertificateDer::pem_slice_iter(self.bundle(kind)).flatten());
        roots
    }

    /// The verdict of an independent verifier on `leaf`, under each bundle.
    pub fn verify(&self, leaf: &Leaf) -> Result<(), String> {
        let now = UnixTime::since_unix_epoch(self.now.duration_since(SystemTime::UNIX_EPOCH).unwrap());
        for kind in [Kind::Mutating, Kind::Validating] {
            let provider = Arc::new(crate::crypto_provider());
            WebPkiServerVerifier::builder_with_provider(Arc::new(self.roots(kind)), provider)
                .build()
                .map_err(|error| format!("{kind}: {error}"))?
                .verify_server_cert(
                    &leaf.tls.cert[0],
                    &leaf.tls.cert[1..],
                    &ServerName::try_from(HOST).unwrap(),
                    &[],
                    now,
                )
                .map_err(|error| format!("{kind}: {error}"))?;
        }
        Ok(())
    }
}
