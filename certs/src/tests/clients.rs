//! Who may connect.

use rustls::pki_types::UnixTime;

use super::issuer::Authority;
use crate::{Clients, Error};

#[test]
fn a_client_needs_the_right_authority_and_one_of_the_names() {
    let (ours, theirs) = (Authority::new("ours"), Authority::new("theirs"));
    let admits = |names: &[&str], authority: &Authority, name: &str| {
        let clients =
            Clients { authorities: ours.root.clone(), names: names.iter().map(ToString::to_string).collect() };
        let verifier = clients.verifier().unwrap();
        assert!(verifier.client_auth_mandatory());
        verifier.verify_client_cert(authority.issue(name).0.der(), &[], UnixTime::now()).is_ok()
    };
    assert!(admits(&["a", "kube-apiserver"], &ours, "kube-apiserver"));
    assert!(admits(&[], &ours, "anyone"));
    assert!(!admits(&["kube-apiserver"], &ours, "kube-apiserver.example"));
    assert!(!admits(&["kube-apiserver"], &theirs, "kube-apiserver"));
    assert!(!admits(&[], &theirs, "anyone"));
}

#[test]
fn authorities_that_hold_no_certificate_are_an_error_rather_than_no_check() {
    for authorities in ["", "/etc/ca.crt"] {
        let clients = Clients { authorities: authorities.to_owned(), names: Vec::new() };
        assert!(matches!(clients.verifier(), Err(Error::ClientAuthorities)));
    }
}
