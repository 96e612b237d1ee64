//! AIM's controllers.
