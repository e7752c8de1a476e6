use arena2048_core::text::{Setting, Wording};
use arena2048_core::{Error, message_of};

/// An error in the page's words.
pub fn error_message(error: Error) -> String {
    OnThePage.word(&message_of(error))
}

/// The page has no flags, so a setting is named as its control is.
struct OnThePage;

impl Wording for OnThePage {
    fn setting(&self, setting: &Setting) -> String {
        let name = setting.name.replace('_', " ");
        match &setting.value {
            Some(value) => format!("the {name} “{value}”"),
            None if name == "start" => "Edit".into(),
            None => format!("the “{name}” setting"),
        }
    }
}
