//! Label selectors.

use crate::Labels;

api_structs! {
    /// Selects objects by their labels. An empty selector selects all.
    pub struct Selector {
        /// Labels that must be present with these values.
        pub match_labels: Labels,
        /// Further requirements, all of which must hold.
        pub match_expressions: Vec<Requirement>,
    }

    /// A test on one label.
    pub struct Requirement {
        /// The label's key.
        pub key: String,
        /// In, NotIn, Exists or DoesNotExist.
        pub operator: String,
        /// The values for In and NotIn.
        pub values: Vec<String>,
    }
}

impl Selector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|requirement| requirement.matches(labels))
    }
}

impl Requirement {
    pub fn one_of(key: &str, values: &[String]) -> Self {
        Self { key: key.to_owned(), operator: "In".to_owned(), values: values.to_vec() }
    }

    fn matches(&self, labels: &Labels) -> bool {
        let value = labels.get(&self.key);
        let listed = value.is_some_and(|value| self.values.contains(value));
        match self.operator.as_str() {
            "In" => listed,
            "NotIn" => !listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => false,
        }
    }
}
