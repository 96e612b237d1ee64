//! GPU models.
