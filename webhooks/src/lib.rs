//! The admission rules and routes of the Usher operator.
