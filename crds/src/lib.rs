//! The typed APIs of the Usher operator.
