//! The path of a service's route, from a template such as `/{.metadata.labels['team']}/{.metadata.name}`.

use serde_json::Value;
use usher_crds::{Meta, aim::clean_name_part};

use crate::findings::quoted;

const PATH_LIMIT: usize = 200;
const ROOTS: [&str; 5] = ["metadata", "spec", "status", "kind", "apiVersion"];

/// The path of a service without a template, or whose template gives none.
pub fn default_path(service: &Meta) -> String {
    format!("/{}/{}", service.namespace, service.uid)
}

/// The path that a template, which is not empty, gives for the whole JSON of a service; or why it gives none.
pub fn route_path(template: &str, service: &Value) -> Result<String, String> {
    PathTemplate::parse(template)?.render(service)
}

pub(super) struct PathTemplate<'a>(Vec<Piece<'a>>);

enum Piece<'a> {
    Text(&'a str),
    Expression(Expression<'a>),
}

struct Expression<'a> {
    written: &'a str,
    steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Index(usize),
}

impl<'a> PathTemplate<'a> {
    /// A failure says what the template must be like.
    pub(super) fn parse(template: &'a str) -> Result<Self, String> {
        const UNBALANCED: &str = "must close each { with a } before it opens the next";
        let (mut rest, mut pieces, mut text_length) = (template, Vec::new(), 0);
        loop {
            let (text, braced) = rest.split_at(rest.find(['{', '}']).unwrap_or(rest.len()));
            text_length += text.chars().count();
            if text_length > PATH_LIMIT {
                return Err(format!("must have at most {PATH_LIMIT} characters outside the braces"));
            }
            pieces.push(Piece::Text(text));
            if braced.is_empty() {
                return Ok(Self(pieces));
            }
            let closed = braced.strip_prefix('{').and_then(|opened| opened.split_once('}'));
            let (inside, after) = closed.filter(|(inside, _)| !inside.contains('{')).ok_or(UNBALANCED)?;
            pieces.push(Piece::Expression(Expression::parse(inside.trim())?));
            rest = after;
        }
    }

    /// The first label or annotation that the template needs and the service lacks, as it was written.
    pub(super) fn absent_from(&self, service: &Meta) -> Option<&'a str> {
        self.0.iter().find_map(|piece| {
            let Piece::Expression(expression) = piece else { return None };
            let value = match expression.metadata_entry()? {
                ("labels", key) => service.label(key),
                ("annotations", key) => service.annotation(key),
                _ => return None,
            };
            value.is_none().then_some(expression.written)
        })
    }

    fn render(&self, service: &Value) -> Result<String, String> {
        let within_limit = |path: &str| match path.chars().count() {
            ..=PATH_LIMIT => Ok(()),
            _ => Err(format!("the path has more than {PATH_LIMIT} characters")),
        };
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Expression(expression) => filled.push_str(&expression.render(service)?),
            }
            within_limit(&filled)?;
        }
        let segments: Vec<_> = filled.split('/').map(clean_name_part).filter(|segment| !segment.is_empty()).collect();
        // Only a template of slashes asks for the root. Values that came out empty must not claim the whole gateway.
        if segments.is_empty() && !matches!(self.0[..], [Piece::Text(text)] if text.trim() == "/") {
            return Err("the path is blank".to_owned());
        }
        let path = format!("/{}", segments.join("/"));
        within_limit(&path).map(|()| path)
    }
}

impl<'a> Expression<'a> {
    fn parse(written: &'a str) -> Result<Self, String> {
        let steps = steps(written).filter(|_| written.starts_with('.')).ok_or_else(|| {
            format!("{} must be a chain of .field, ['key'] and [index], such as .metadata.name", quoted(written))
        })?;
        match steps.first() {
            Some(Step::Field(root)) if ROOTS.contains(root) => Ok(Self { written, steps }),
            _ => Err(format!("{} must start with one of .{}", quoted(written), ROOTS.join(", ."))),
        }
    }

    /// The map and the key of an expression such as `.metadata.labels['team']`.
    fn metadata_entry(&self) -> Option<(&'a str, &'a str)> {
        match self.steps[..] {
            [Step::Field("metadata"), Step::Field(map), Step::Field(key)] => Some((map, key)),
            _ => None,
        }
    }

    fn render(&self, service: &Value) -> Result<String, String> {
        let found = self.steps.iter().try_fold(service, |value, step| match *step {
            Step::Field(name) => value.get(name),
            Step::Index(index) => value.get(index),
        });
        let text = match found {
            Some(Value::String(text)) => text.clone(),
            Some(scalar @ (Value::Bool(_) | Value::Number(_))) => scalar.to_string(),
            Some(Value::Array(_) | Value::Object(_)) => return Err(format!("{} is not a single value", self.written)),
            Some(Value::Null) | None => return Err(format!("the service has no {}", self.written)),
        };
        let may_add_segments = self.metadata_entry().is_some_and(|(map, _)| map == "annotations");
        Ok(if may_add_segments { text } else { clean_name_part(&text) })
    }
}

fn steps(mut rest: &str) -> Option<Vec<Step<'_>>> {
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let (step, after) = first_step(rest)?;
        steps.push(step);
        rest = after;
    }
    Some(steps)
}

/// The step that `text` starts with, and what follows it.
fn first_step(text: &str) -> Option<(Step<'_>, &str)> {
    if let Some(text) = text.strip_prefix('.') {
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).unwrap_or(text.len());
        return (end > 0).then(|| (Step::Field(&text[..end]), &text[end..]));
    }
    let text = text.strip_prefix('[')?;
    if let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) {
        let (key, after) = text[1..].split_once(quote).filter(|(key, _)| !key.is_empty())?;
        return Some((Step::Field(key), after.strip_prefix(']')?));
    }
    let (index, after) = text.split_once(']').filter(|(index, _)| !index.starts_with('+'))?;
    Some((Step::Index(index.parse().ok()?), after))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn path(template: &str) -> Result<String, String> {
        let labels = json!({"a.io/team": "ML_ops", "empty": ""});
        let annotations = json!({"path": "/V1//my model/", "long": "a/".repeat(101)});
        let service = json!({
            "kind": "AIMService",
            "metadata": {"name": "chat.v2", "labels": labels, "annotations": annotations},
            "spec": {"replicas": 0, "model": {"image": "acme/tiny:1"}, "env": [{"name": "A"}]},
        });
        route_path(template, &service)
    }

    #[test]
    fn values_and_segments_are_cleaned() {
        let table = [
            ("Team A/{.metadata.name}/", "/team-a/chat-v2"),
            ("/{ .metadata.labels['a.io/team'] }-{.spec.replicas}", "/ml-ops-0"),
            (r#"{.metadata.labels["empty"]}/{.kind}/{.spec.env[0].name}"#, "/aimservice/a"),
            ("/{.spec.model.image}", "/acme-tiny-1"),
            ("/api{.metadata.annotations['path']}", "/api/v1/my-model"),
            ("/../a?b=%2f", "/a-b--2f"),
            ("/", "/"),
        ];
        for (template, expected) in table {
            assert_eq!(path(template).as_deref(), Ok(expected), "{template}");
        }
    }

    #[test]
    fn a_template_that_gives_no_path_says_why() {
        let (too_long, too_long_once_rooted) = ("a".repeat(201), format!("{}bb", "a/".repeat(99)));
        let table = [
            ("/{.metadata.labels['team']}", "the service has no .metadata.labels['team']"),
            ("/{.spec.env[1].name}", "the service has no"),
            ("/{.spec.model}", "is not a single value"),
            ("/{.metadata.labels.empty}", "blank"),
            ("{.metadata.annotations.long}", "more than 200"),
            (&too_long_once_rooted, "more than 200"),
            (&too_long, "outside the braces"),
            ("/{.metadata.name", "must close"),
            ("/.metadata.name}", "must close"),
            ("/{{.metadata.name}}", "must close"),
            ("/{}", "must be a chain"),
            ("/{metadata.name}", "must be a chain"),
            ("/{.spec.env[*].name}", "must be a chain"),
            ("/{.spec..name}", "must be a chain"),
            ("/{.metadata.labels['a]}", "must be a chain"),
            ("/{.name}", "must start with one of .metadata"),
        ];
        for (template, expected) in table {
            let error = path(template).unwrap_err();
            assert!(error.contains(expected), "{template}: {error}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_path_is_plain(template in r#"(\{\.metadata|\.name|\.annotations|\['path'\]|[{}\[\]'"./é0 ]){0,12}"#) {
            if let Ok(path) = path(&template) {
                proptest::prop_assert!(path.starts_with('/') && !path.contains("//"));
                proptest::prop_assert!(path.chars().all(|c| c.is_ascii_alphanumeric() || "/-".contains(c)));
            }
        }
    }
}
