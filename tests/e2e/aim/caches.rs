//! AIM's caches.
