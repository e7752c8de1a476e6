use arena2048_core::text::{Setting, Wording};
use arena2048_core::{Error, message_of};

/// An error in the page's words.
pub fn error_message(error: Error) -> String {
    let message = OnThePage.word(&message_of(error));
    // A terminal's quotes are backticks. Every second part lies between two of them.
    let parts = message.split('`').zip(["", "“"].into_iter().chain(["”", "“"].into_iter().cycle()));
    parts.flat_map(|(part, quote)| [quote, part]).collect()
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
