//! AIMServices.

mod caching;
mod causes;
mod chain;
mod choice;
mod fixtures;
mod load;
mod migration;
mod routing;
mod runtime;
