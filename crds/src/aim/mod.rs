//! The AIM APIs.
