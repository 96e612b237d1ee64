//! Beamlit's controllers.
