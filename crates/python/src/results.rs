//! Results and errors as Python gets them.

use arena2048_core::text::{Setting, Wording};
use arena2048_core::{Error, ErrorKind, message_of};
use arena2048_runner::{Comparison, Summary};
use pyo3::PyErr;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};

/// Writes settings as keyword arguments.
pub struct Keywords;

impl Wording for Keywords {
    fn setting(&self, setting: &Setting) -> String {
        // Python has taken these two words.
        let name =
            format!("{}{}", setting.name, if matches!(setting.name, "from" | "lambda") { "_" } else { "" });
        let value = setting.value.as_deref();
        // These two are mappings here.
        match (setting.name, value.and_then(|value| value.split_once('='))) {
            ("param", Some((key, values))) => {
                return format!("param={{{key:?}: [{}]}}", values.replace(',', ", "));
            }
            ("range", Some((key, ends))) => {
                return format!("range={{{key:?}: ({})}}", ends.replace("..", ", "));
            }
            _ => {}
        }
        match value {
            Some(notation) if name == "notation" => format!("Board(..., notation={notation:?})"),
            Some(number) if number.parse::<f64>().is_ok() => format!("{name}={number}"),
            Some(text) => format!("{name}={text:?}"),
            None if setting.is_switch => format!("{name}=True"),
            None => format!("`{name}`"),
        }
    }
}

pub fn raise(error: Error) -> PyErr {
    let kind = error.kind();
    let message = Keywords.word(&message_of(error));
    match kind {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyRuntimeError::new_err(message),
    }
}

/// A result as JSON, as text and as HTML.
pub type Rendered = (String, String, String);

pub fn rendered(summary: &Summary) -> Rendered {
    (json(summary), arena2048_report::table(summary), arena2048_report::html_tables(summary))
}

pub fn rendered_comparison(result: &Comparison) -> Rendered {
    (
        json(result),
        arena2048_report::comparison(result, &Keywords),
        arena2048_report::html_tables(&result.summary),
    )
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data")
}
