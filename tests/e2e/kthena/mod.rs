//! The Kthena family. Volcano does not run: a second profile of the scheduler, named `volcano`, binds its pods.

mod children;
pub mod fixtures;
mod gangs;
mod group_rollouts;
mod interruptions;
mod load;
mod migration;
mod obstacles;
mod partitions;
mod pods;
mod recovery;
mod role_rollouts;
mod scaling;
