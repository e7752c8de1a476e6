//! Names the field in which two settings or records differ.

use serde::Serialize;
use serde_json::Value;

use crate::text::quoted;

/// The first difference between the JSON of two values, as `FIELD is THIS against THAT`.
pub fn difference<T: Serialize>(this: &T, that: &T) -> Option<String> {
    // A detour through text keeps an `f32` as it was typed: 0.1, and not 0.10000000149.
    let json = |value: &T| {
        serde_json::to_vec(value).and_then(|text| serde_json::from_slice(&text)).unwrap_or_default()
    };
    first_difference("", &json(this), &json(that))
}

fn first_difference(path: &str, this: &Value, that: &Value) -> Option<String> {
    match (this, that) {
        _ if this == that => None,
        (Value::Object(these), Value::Object(those)) => these.keys().chain(those.keys()).find_map(|key| {
            first_difference(format!("{path}.{key}").trim_start_matches('.'), &this[key], &that[key])
        }),
        (Value::Array(these), Value::Array(those)) if these.len() != those.len() => {
            Some(format!("the number of {path} is {} against {}", these.len(), those.len()))
        }
        (Value::Array(these), Value::Array(_)) => {
            (0..these.len()).find_map(|i| first_difference(&format!("{path}[{i}]"), &this[i], &that[i]))
        }
        _ => {
            let show = |value: &Value| match value {
                Value::Null => "not set".to_string(),
                Value::String(text) => quoted(text),
                value => quoted(&value.to_string()),
            };
            Some(format!("{} is {} against {}", quoted(path), show(this), show(that)))
        }
    }
}
