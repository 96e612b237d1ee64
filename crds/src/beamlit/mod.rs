//! The Beamlit APIs.
