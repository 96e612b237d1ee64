//! `usher gateway`.
