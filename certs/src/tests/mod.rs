//! The plan and the choice of leaf, run against three objects in memory and a clock that the tests set.

mod handshakes;
mod races;
mod rotation;
mod world;
