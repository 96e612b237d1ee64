//! AIM's real registry.
