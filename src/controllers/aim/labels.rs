//! The labels that children get from their parents.

use usher_crds::{
    Labels, Meta,
    aim::keys,
    names::{LABEL_LIMIT, Syntax},
};
use usher_webhooks::aim::config::Config;

use super::managed::Role;

/// Any text as a label's value.
pub fn label(text: &str) -> String {
    const JOINERS: [char; 3] = ['_', '.', '-'];
    let text = text.to_lowercase();
    let allowed = text.split(|c: char| !c.is_ascii_alphanumeric() && !JOINERS.contains(&c));
    let joined = allowed.filter(|run| !run.is_empty()).collect::<Vec<_>>().join("_");
    let trimmed = joined.trim_matches(JOINERS);
    trimmed[..trimmed.len().min(LABEL_LIMIT)].trim_end_matches(JOINERS).to_owned()
}

/// What one parent passes on.
pub struct Heritage<'a> {
    pub parent: &'a Meta,
    pub role: &'a Role,
    pub config: &'a Config,
}

impl Heritage<'_> {
    /// Whether a parent's label with this key is passed on.
    pub fn includes(&self, key: &str) -> bool {
        key.starts_with(keys::PREFIX) || self.config.propagates(key)
    }

    pub(super) fn for_child(&self, own: &[(&str, &str)]) -> Labels {
        let mut labels = self.for_pod(own);
        labels.entry(keys::MANAGED_BY.to_owned()).or_insert_with(|| self.role.manager.to_owned());
        labels
    }

    pub(super) fn for_pod(&self, own: &[(&str, &str)]) -> Labels {
        let name = &self.parent.name;
        let name = if Syntax::LabelValue.allows(name) { name.clone() } else { label(name) };
        let mut labels = Labels::from([(self.role.parent_label.to_owned(), name)]);
        let inherited = self.parent.labels.iter().filter(|(key, _)| self.includes(key));
        labels.extend(inherited.map(|(key, value)| (key.clone(), value.clone())));
        labels.extend(own.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())));
        labels
    }
}

#[cfg(test)]
mod tests {
    use usher_crds::aim::service::Service;
    use usher_webhooks::view::Snapshot;

    use super::{super::managed::Managed, *};

    #[test]
    fn any_text_becomes_a_label_value() {
        let (long, cut) = (format!("{}-b", "a".repeat(62)), "a".repeat(62));
        for (text, value) in
            [("Qwen/Qwen3-32B", "qwen_qwen3-32b"), ("a :/ b_/c", "a_b__c"), ("/-é.x.", "x"), ("///", ""), (&long, &cut)]
        {
            assert_eq!(label(text), value);
        }
    }

    #[test]
    fn a_child_keeps_its_own_labels_and_inherits_only_what_is_meant_to_travel() {
        let labels = [(keys::MODEL, "parent's"), (keys::ORIGIN, "manual"), ("team-x", "1"), ("other", "1")];
        let labels = labels.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
        let (parent, role) = (Meta { labels, ..Meta::named("ns", "chat") }, Service::role(true));
        let config = "{apiVersion: aim.eai.amd.com/v1alpha1, kind: AIMClusterRuntimeConfig, metadata: {name: default},
            spec: {labelPropagation: {enabled: true, match: [team-*]}}}";
        let teams =
            Snapshot::new(vec![serde_saphyr::from_str(config).unwrap()], &[]).view(|view| Config::find(view, "", ""));
        let (none, heritage) = (Config::default(), |config| Heritage { parent: &parent, role: &role, config });
        let lines = |labels: Labels| labels.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>();

        assert_eq!(
            lines(heritage(&teams).for_child(&[(keys::MODEL, "own")])),
            [
                "aim.eai.amd.com/model=own",
                "aim.eai.amd.com/origin=manual",
                "aim.eai.amd.com/service.name=chat",
                "app.kubernetes.io/managed-by=aim-service-controller",
                "team-x=1",
            ]
        );
        assert!(heritage(&none).for_pod(&[]).keys().all(|key| key.starts_with(keys::PREFIX)));
    }
}
