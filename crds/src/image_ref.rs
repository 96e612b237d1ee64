//! References to container images.
