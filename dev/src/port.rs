//! Free loopback ports.

use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::ops::Range;

use anyhow::{Context, Result};

/// Below the ephemeral range, so that no outgoing connection takes a port while its server is down.
const CANDIDATES: Range<u16> = 20_000..32_000;

/// A TCP port that was free, and that no other local cluster picks while this value lives.
pub struct Port {
    address: SocketAddr,
    /// The UDP port of the same number is the lock: it works across processes and ends with this one.
    _reservation: UdpSocket,
}

impl Port {
    pub fn reserve() -> Result<Self> {
        let start = usize::try_from(RandomState::new().hash_one(()) % CANDIDATES.len() as u64)?;
        let mut numbers = CANDIDATES.cycle().skip(start).take(CANDIDATES.len());
        numbers.find_map(Self::try_reserve).context("no loopback port is free")
    }

    fn try_reserve(number: u16) -> Option<Self> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, number));
        let reservation = UdpSocket::bind(address).ok()?;
        TcpListener::bind(address).ok()?;
        Some(Self { address, _reservation: reservation })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
