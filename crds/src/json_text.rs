//! The outline of JSON text that is known to be well-formed, or is the start of such text. Reading only that is
//! several times quicker than parsing.

use std::borrow::Cow;

/// The brackets, commas and colons outside strings, each with its offset.
pub fn punctuation(json: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = json.bytes().enumerate();
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                mark @ (_, b'{' | b'}' | b'[' | b']' | b',' | b':') => return Some(mark),
                (_, b'"') => {
                    while let (_, b'\\') = bytes.find(|(_, byte)| matches!(byte, b'"' | b'\\'))? {
                        bytes.next();
                    }
                }
                _ => {}
            }
        }
    })
}

/// The texts of a map's values, by name. None for anything but a map.
pub fn fields(json: &str) -> Option<impl Iterator<Item = (Cow<'_, str>, &str)>> {
    let mut parts = parts(json, '{')?;
    Some(std::iter::from_fn(move || Some((name(parts.next()?), parts.next()?))))
}

/// The texts of a list's entries. None for anything but a list.
pub fn items(json: &str) -> Option<impl Iterator<Item = &str>> {
    parts(json, '[')
}

/// The path, such as `a.b[0]`, of the value or key with which the text breaks off. That of the root is `.`.
pub(crate) fn path_at_end(json: &str) -> String {
    enum Level<'a> {
        Map(Cow<'a, str>),
        List(usize),
    }
    let (mut levels, mut previous) = (Vec::new(), None);
    for (offset, mark) in punctuation(json) {
        match (mark, levels.last_mut(), previous) {
            (b'{', ..) => levels.push(Level::Map(Cow::default())),
            (b'[', ..) => levels.push(Level::List(0)),
            (b'}' | b']', ..) => drop(levels.pop()),
            (b',', Some(Level::List(index)), _) => *index += 1,
            (b':', Some(Level::Map(key)), Some((start, _))) => *key = name(json[start + 1..offset].trim_ascii()),
            _ => {}
        }
        previous = Some((offset, mark));
    }
    match (previous.map(|(offset, mark)| (mark, json[offset + 1..].trim_ascii())), levels.last_mut()) {
        (Some((b'{' | b'[', "")), _) => drop(levels.pop()),
        (Some((b'{' | b',', last)), Some(Level::Map(key))) => *key = name(last),
        _ => {}
    }
    let step = |level: &Level| match level {
        Level::Map(key) => format!(".{key}"),
        Level::List(index) => format!("[{index}]"),
    };
    let path: String = levels.iter().map(step).collect();
    crate::or(path.strip_prefix('.').unwrap_or(&path), ".").to_owned()
}

/// What stands between the punctuation of the outermost level.
fn parts(json: &str, opening: char) -> Option<impl Iterator<Item = &str>> {
    let inside = json.trim_ascii_start().strip_prefix(opening)?;
    let (mut depth, mut start) = (0_usize, 0);
    Some(punctuation(inside).filter_map(move |(offset, mark)| {
        match mark {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                let part = inside[std::mem::replace(&mut start, offset + 1)..offset].trim_ascii();
                return Some(part).filter(|part| !part.is_empty());
            }
        }
        None
    }))
}

/// A key's value, which is copied only if it has an escape.
fn name(quoted: &str) -> Cow<'_, str> {
    let plain = quoted.trim_matches('"');
    if plain.contains('\\') { serde_json::from_str(quoted).map_or(plain.into(), Cow::Owned) } else { plain.into() }
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::{btree_map, vec},
        prelude::*,
    };
    use serde_json::{Value, json};

    use super::*;

    fn any_json() -> impl Strategy<Value = Value> {
        const TEXT: &str = r#"[\[\]{},:"\\ aé]{0,4}"#;
        prop_oneof![TEXT.prop_map(Value::from), Just(json!(1))].prop_recursive(4, 30, 4, |inner| {
            prop_oneof![
                vec(inner.clone(), 0..4).prop_map(Value::from),
                btree_map(TEXT, inner, 0..4).prop_map(|fields| json!(fields)),
            ]
        })
    }

    fn rebuilt(json: &str) -> Value {
        let map = fields(json).map(|fields| fields.map(|(name, text)| (name, rebuilt(text))).collect());
        map.or_else(|| Some(items(json)?.map(rebuilt).collect())).unwrap_or_else(|| serde_json::from_str(json).unwrap())
    }

    proptest! {
        #[test]
        fn the_parts_make_up_the_value(value in any_json()) {
            prop_assert_eq!(&rebuilt(&value.to_string()), &value);
            prop_assert_eq!(&rebuilt(&format!(" {value:#}\n")), &value);
        }

        #[test]
        fn any_text_has_a_path_and_parts(text in r#"[\[\]{},:"\\ aé]{0,12}"#) {
            prop_assert!(!path_at_end(&text).is_empty());
            prop_assert!(fields(&text).into_iter().flatten().all(|(_, value)| text.contains(value)));
        }
    }
}
