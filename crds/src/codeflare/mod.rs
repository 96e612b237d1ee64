//! The CodeFlare APIs.
