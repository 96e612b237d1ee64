//! Verifying the certificate that the API server presents.

use std::sync::Arc;

use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, RootCertStore, SignatureScheme,
    client::danger::HandshakeSignatureValid,
    pki_types::{CertificateDer, UnixTime},
    server::{
        WebPkiClientVerifier,
        danger::{ClientCertVerified, ClientCertVerifier},
    },
};
use x509_parser::parse_x509_certificate;

use crate::{Error, certificate};

/// The clients that may connect.
#[derive(Clone, Debug)]
pub struct Clients {
    /// The CAs of their certificates, in PEM.
    pub authorities: String,
    /// Their common names; empty allows any. A cluster's own CA also signs for every node and many users.
    pub names: Vec<String>,
}

impl Clients {
    pub(crate) fn verifier(&self) -> Result<Arc<dyn ClientCertVerifier>, Error> {
        let mut roots = RootCertStore::empty();
        let cas = certificate::from_pem(self.authorities.as_bytes());
        roots.add_parsable_certificates(cas.into_iter().map(|ca| ca.der.into()));
        let builder = WebPkiClientVerifier::builder_with_provider(roots.into(), crate::crypto_provider().into());
        let chains = builder.build().map_err(|_| Error::ClientAuthorities)?;
        Ok(Arc::new(Verifier { chains, names: self.names.clone() }))
    }
}

#[derive(Debug)]
struct Verifier {
    chains: Arc<dyn ClientCertVerifier>,
    names: Vec<String>,
}

impl Verifier {
    fn knows(&self, der: &[u8]) -> bool {
        let Ok((_, parsed)) = parse_x509_certificate(der) else { return false };
        // Of several common names Kubernetes goes by the last, and so do those who approve its certificates.
        let name = parsed.subject().iter_common_name().last().and_then(|name| name.as_str().ok());
        self.names.is_empty() || self.names.iter().any(|known| Some(known.as_str()) == name)
    }
}

impl ClientCertVerifier for Verifier {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        self.chains.root_hint_subjects()
    }

    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        let verified = self.chains.verify_client_cert(leaf, intermediates, now)?;
        if self.knows(leaf) { Ok(verified) } else { Err(CertificateError::ApplicationVerificationFailure.into()) }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls12_signature(message, leaf, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, leaf, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
