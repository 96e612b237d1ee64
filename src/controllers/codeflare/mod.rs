//! CodeFlare's controllers.
