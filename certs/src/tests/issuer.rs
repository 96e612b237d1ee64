//! Someone else's CA.

use k8s_openapi::{ByteString, api::core::v1::Secret};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Authority {
    signer: CertifiedIssuer<'static, KeyPair>,
    /// In PEM, as is `intermediate`.
    pub root: String,
    intermediate: String,
}

fn params(name: &str, is_ca: bool) -> CertificateParams {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = if is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::NoCa };
    params
}

impl Authority {
    pub fn new(name: &str) -> Self {
        let signer = CertifiedIssuer::self_signed(params(name, true), KeyPair::generate().unwrap()).unwrap();
        Self { root: signer.pem(), signer, intermediate: String::new() }
    }

    pub fn intermediate(self) -> Self {
        let key = KeyPair::generate().unwrap();
        let signer = CertifiedIssuer::signed_by(params("intermediate", true), key, &self.signer).unwrap();
        Self { intermediate: signer.pem(), signer, root: self.root }
    }

    pub fn issue(&self, name: &str) -> (Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        (params(name, false).signed_by(&key, &self.signer).unwrap(), key)
    }

    /// As cert-manager writes it.
    pub fn secret(&self, host: &str) -> Secret {
        let (leaf, key) = self.issue(host);
        let data = [
            ("tls.crt", leaf.pem() + &self.intermediate),
            ("tls.key", key.serialize_pem()),
            ("ca.crt", self.root.clone()),
        ];
        let data = data.map(|(name, pem)| (name.to_owned(), ByteString(pem.into_bytes())));
        Secret { data: Some(data.into()), ..Secret::default() }
    }
}
