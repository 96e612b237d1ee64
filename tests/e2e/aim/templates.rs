//! AIM's templates.
