//! The Gateway API's kinds.

use crate::Kind;

pub static HTTP_ROUTE: Kind = Kind::new("gateway.networking.k8s.io", "v1", "HTTPRoute", "httproutes").partner(&[]);
