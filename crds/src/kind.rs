/// How the API server names a kind.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kind {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// The version that Usher prefers.
    pub version: &'static str,
    /// Older versions that Usher also speaks, best first.
    pub fallbacks: &'static [&'static str],
    pub namespaced: bool,
    /// Whether another project installs the kind, so that it may come and go.
    pub partner: bool,
}

impl Kind {
    /// A namespaced kind that is always served.
    pub const fn new(group: &'static str, version: &'static str, name: &'static str, plural: &'static str) -> Self {
        Self { group, name, plural, version, fallbacks: &[], namespaced: true, partner: false }
    }

    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    pub const fn partner(self, fallbacks: &'static [&'static str]) -> Self {
        Self { partner: true, fallbacks, ..self }
    }

    /// The `apiVersion` of objects at the preferred version.
    pub fn api_version(&self) -> String {
        self.api_version_at(self.version)
    }

    pub fn api_version_at(&self, version: &str) -> String {
        if self.group.is_empty() { version.to_owned() } else { format!("{}/{version}", self.group) }
    }

    /// Whether an object's `apiVersion` and `kind` name this kind, at any version.
    pub fn is(&self, api_version: &str, name: &str) -> bool {
        name == self.name && api_version.rsplit_once('/').map_or("", |(group, _)| group) == self.group
    }

    /// The name of the kind's CRD.
    pub fn crd_name(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }
}
