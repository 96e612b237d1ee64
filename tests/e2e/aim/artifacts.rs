//! AIM's artifacts.
