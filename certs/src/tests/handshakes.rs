//! Rotation as a client sees it, on a TLS listener that is never restarted.

use std::{
    collections::HashSet,
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::SystemTime,
};

use rustls::{ClientConfig, ClientConnection, ServerConnection, pki_types::UnixTime, time_provider::TimeProvider};

use super::world::{CA, HOST, OVERLAP, World, settings};
use crate::{Certificates, bundles::Kind};

#[derive(Debug)]
struct StoppedClock(SystemTime);

impl TimeProvider for StoppedClock {
    fn current_time(&self) -> Option<UnixTime> {
        self.0.duration_since(SystemTime::UNIX_EPOCH).ok().map(UnixTime::since_unix_epoch)
    }
}

/// A client like the API server: it trusts the bundle alone and would prefer HTTP/2.
fn client(world: &World) -> ClientConnection {
    let provider = Arc::new(crate::crypto_provider());
    let mut config = ClientConfig::builder_with_details(provider, Arc::new(StoppedClock(world.now)))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(world.roots(Kind::Mutating))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    ClientConnection::new(Arc::new(config), HOST.try_into().unwrap()).unwrap()
}

#[test]
fn a_live_listener_presents_each_new_leaf_and_fails_no_handshake() {
    const ROUNDS: usize = 70;
    let certificates = Certificates::new(settings()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let config = certificates.server_config();
    let server = thread::spawn(move || {
        for socket in listener.incoming().take(ROUNDS) {
            ServerConnection::new(config.clone()).unwrap().complete_io(&mut socket.unwrap()).unwrap();
        }
    });

    let mut world = World::new();
    let first_ca_expires = world.now + CA;
    let mut leaves = HashSet::new();
    let mut sockets = Vec::new();
    for _ in 0..ROUNDS {
        world.now += OVERLAP / 2;
        // The client's bundle is one round old, as that of an API server that lags.
        let lagging = world.secret.is_some().then(|| client(&world));
        world.converge(&certificates.serving);
        let mut connection = lagging.unwrap_or_else(|| client(&world));
        let mut socket = TcpStream::connect(address).unwrap();
        connection.complete_io(&mut socket).unwrap();
        assert_eq!(connection.alpn_protocol(), Some(b"http/1.1".as_slice()));
        leaves.insert(connection.peer_certificates().unwrap()[0].to_vec());
        // Closing now could reset the connection under the server's last write.
        sockets.push(socket);
    }
    server.join().unwrap();
    assert!(world.now > first_ca_expires + OVERLAP);
    assert!(leaves.len() >= 6, "only {} leaves were presented", leaves.len());
    assert_eq!(certificates.expiry(), Some(world.stored().leaf.unwrap().certificate.not_after));
}
