//! Self-managed webhook certificates for the Usher operator.
