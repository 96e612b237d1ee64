//! The keys of one cluster, and the kubeconfig files that reach it.

use std::fs::File;
use std::io::Read;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose, PKCS_ECDSA_P256_SHA256,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::sandbox::Sandbox;

/// Files in the sandbox, but for the token.
pub(crate) struct Credentials {
    pub ca: PathBuf,
    pub serving_certificate: PathBuf,
    pub serving_key: PathBuf,
    pub account_private_key: PathBuf,
    pub account_public_key: PathBuf,
    pub token_file: PathBuf,
    pub admin_token: String,
}

impl Credentials {
    pub fn generate(sandbox: &Sandbox) -> Result<Self> {
        let new_key = || KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256);
        let mut ca = CertificateParams::default();
        ca.distinguished_name.push(DnType::CommonName, "usher-dev CA");
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let ca = CertifiedIssuer::self_signed(ca, new_key()?)?;

        let serving_key = new_key()?;
        let mut serving = CertificateParams::new(["127.0.0.1".to_owned(), "localhost".to_owned()])?;
        serving.distinguished_name.push(DnType::CommonName, "kube-apiserver");
        serving.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        serving.use_authority_key_identifier_extension = true;
        let serving = serving.signed_by(&serving_key, &ca)?;

        let account_key = new_key()?;
        let admin_token = random_token()?;
        Ok(Self {
            ca: sandbox.write("apiserver-ca.crt", ca.pem())?,
            serving_certificate: sandbox.write("apiserver.crt", serving.pem())?,
            serving_key: sandbox.write("apiserver.key", serving_key.serialize_pem())?,
            account_private_key: sandbox.write("accounts.key", account_key.serialize_pem())?,
            account_public_key: sandbox.write("accounts.pub", account_key.public_key_pem())?,
            token_file: sandbox.write("tokens.csv", format!("{admin_token},admin,admin,system:masters\n"))?,
            admin_token,
        })
    }

    /// The text of a kubeconfig for the holder of `token`.
    pub fn kubeconfig(&self, server: SocketAddr, token: &str) -> String {
        let cluster =
            json!({"server": format!("https://{server}"), "certificate-authority": self.ca.to_string_lossy()});
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "usher-dev", "cluster": cluster}],
            "users": [{"name": "usher-dev", "user": {"token": token}}],
            "contexts": [{"name": "usher-dev", "context": {"cluster": "usher-dev", "user": "usher-dev"}}],
            "current-context": "usher-dev",
        });
        format!("{config:#}\n")
    }
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    File::open("/dev/urandom").and_then(|mut file| file.read_exact(&mut bytes)).context("cannot read /dev/urandom")?;
    Ok(format!("{:x}", Sha256::digest(bytes)))
}
