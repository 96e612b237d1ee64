//! A CA that is not Usher's.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd};
use serde_json::{Value, json};

use super::installation::encoded;

pub struct Authority {
    pub signer: CertifiedIssuer<'static, KeyPair>,
    last_year: i32,
}

fn params(name: &str, last_year: i32) -> CertificateParams {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_after = date_time_ymd(last_year, 12, 31);
    params
}

impl Authority {
    pub fn new(name: &str) -> Self {
        Self::until(name, 2200)
    }

    pub fn until(name: &str, last_year: i32) -> Self {
        let mut params = params(name, last_year);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self { signer: CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap(), last_year }
    }

    /// The data of a TLS Secret.
    pub fn issue(&self, name: &str) -> Value {
        let key = KeyPair::generate().unwrap();
        let leaf = params(name, self.last_year).signed_by(&key, &self.signer).unwrap();
        json!({"tls.crt": encoded(leaf.pem()), "tls.key": encoded(key.serialize_pem()), "ca.crt": encoded(self.signer.pem())})
    }
}
