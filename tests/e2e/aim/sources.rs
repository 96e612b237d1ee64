//! AIM's sources.
