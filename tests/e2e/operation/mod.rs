//! Usher as a service: its certificates, its replicas, and what it tells an operator.

mod certificates;
mod installation;
mod observability;
mod replicas;
