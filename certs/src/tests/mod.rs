//! The plan and the choice of leaf, run against three objects in memory and a clock that the tests set.

mod clients;
mod damage;
mod handshakes;
mod issuer;
mod provided;
mod races;
mod rotation;
mod world;
