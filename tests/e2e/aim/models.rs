//! AIM's models.
