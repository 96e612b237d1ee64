//! A readable name with a hash at its end.

use serde::Serialize;
use serde_json::Value;
use usher_crds::{aim::clean_name_part, names::LABEL_LIMIT, or, pod::EnvVar, sha256_hex, to_json};

/// The fields of each source of a variable, in the order in which Go writes them.
const SOURCES: [(&str, &[&str]); 5] = [
    ("fieldRef", &["apiVersion", "fieldPath"]),
    ("resourceFieldRef", &["containerName", "resource", "divisor"]),
    ("configMapKeyRef", &["name", "key", "optional"]),
    ("secretKeyRef", &["name", "key", "optional"]),
    ("fileKeyRef", &["volumeName", "path", "key", "optional"]),
];

#[derive(Clone, Default)]
pub struct Name {
    parts: Vec<String>,
    /// What is hashed, each as Go would write it in JSON.
    inputs: Vec<String>,
}

impl Name {
    pub fn of(part: &str) -> Self {
        Self::default().part(part)
    }

    pub fn part(mut self, text: &str) -> Self {
        self.parts.push(or(&clean_name_part(text), "part").to_owned());
        self
    }

    pub fn part_if_set(self, text: &str) -> Self {
        if text.is_empty() { self } else { self.part(text) }
    }

    pub fn input(mut self, value: impl Serialize) -> Self {
        self.inputs.push(go_json(&to_json(&value)));
        self
    }

    pub fn input_env(mut self, env: &[EnvVar]) -> Self {
        let entries: Vec<_> = env.iter().map(variable_json).collect();
        self.inputs.push(if env.is_empty() { "null".to_owned() } else { format!("[{}]", entries.join(",")) });
        self
    }

    pub fn finish(self, digits: usize) -> String {
        self.finish_within(digits, LABEL_LIMIT)
    }

    pub fn finish_within(mut self, digits: usize, limit: usize) -> String {
        while self.parts.iter().map(|part| part.len() + 1).sum::<usize>() + digits > limit {
            let Some(longest) = self.parts.iter_mut().rev().max_by_key(|part| part.len()) else { break };
            longest.pop();
            longest.truncate(longest.trim_end_matches('-').len());
            self.parts.retain(|part| !part.is_empty());
        }
        self.parts.push(sha256_hex(self.inputs.join("|").as_bytes(), digits));
        self.parts.join("-")
    }
}

fn go_json(value: &Value) -> String {
    let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(value.to_string(), escape)
}

fn variable_json(variable: &EnvVar) -> String {
    let source = |(name, fields): (&'static str, &[&'static str])| {
        let source = variable.value_from.as_ref()?.get(name)?;
        let field = |&field: &&'static str| match (field, &source[field]) {
            ("divisor", Value::Null) => Some((field, "\"0\"".to_owned())),
            ("divisor", Value::Number(number)) => Some((field, format!("\"{number}\""))),
            (_, value) => set(field, value),
        };
        Some((name, object(fields.iter().filter_map(field))))
    };
    let value_from =
        variable.value_from.as_ref().map(|_| ("valueFrom", object(SOURCES.into_iter().filter_map(source))));
    let [name, value] = [&variable.name, &variable.value].map(to_json);
    object([set("name", &name), set("value", &value), value_from].into_iter().flatten())
}

fn set(field: &'static str, value: &Value) -> Option<(&'static str, String)> {
    (!value.is_null() && value != "").then(|| (field, go_json(value)))
}

fn object(fields: impl Iterator<Item = (&'static str, String)>) -> String {
    format!("{{{}}}", fields.map(|(name, json)| format!("\"{name}\":{json}")).collect::<Vec<_>>().join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_written_as_go_writes_them() {
        let env: Vec<EnvVar> = serde_saphyr::from_str(
            "[{name: A, value: 'a<b&c'}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}},
              {name: C, valueFrom: {secretKeyRef: {key: k, name: s, optional: false}}}]",
        )
        .unwrap();
        assert_eq!(
            Name::default().input("\u{2028}").input(7).input_env(&[]).input_env(&env).inputs.join("|"),
            concat!(
                r#""\u2028"|7|null|[{"name":"A","value":"a\u003cb\u0026c"},"#,
                r#"{"name":"B","valueFrom":{"resourceFieldRef":{"resource":"limits.cpu","divisor":"0"}}},"#,
                r#"{"name":"C","valueFrom":{"secretKeyRef":{"name":"s","key":"k","optional":false}}}]"#,
            )
        );
    }

    #[test]
    fn the_longest_part_gives_way_and_the_first_of_two_equal_ones() {
        let within = |limit| Name::of("ab-cd").part("?").part("vwxyz").finish_within(1, limit);
        assert_eq!(
            [18, 17, 16, 15].map(within),
            ["ab-cd-part-vwxyz-e", "ab-c-part-vwxyz-e", "ab-c-part-vwxy-e", "ab-part-vwxy-e"]
        );
    }
}
