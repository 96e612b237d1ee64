use crate::{aim, beamlit, codeflare, kaiwo};

/// The process's settings that rules and plans depend on.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Usher's own namespace.
    pub namespace: String,
    pub kaiwo: kaiwo::Settings,
    pub aim: aim::Settings,
    pub beamlit: beamlit::Settings,
    pub codeflare: codeflare::Settings,
}
