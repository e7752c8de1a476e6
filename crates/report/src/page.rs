//! What all reports share: one page that needs nothing but itself.

use std::path::Path;

use arena2048_core::text::printable;
use arena2048_core::{Result, message, refuse, setting};
use arena2048_storage::read_start;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::chart::Chart;

const MAX_TITLE_CHARACTERS: usize = 500;

/// What a report has.
pub struct PageOptions {
    /// In place of one that is made from the folder and the agents.
    pub title: Option<String>,
    /// Whether it may show bots' commands, and paths.
    pub shows_commands: bool,
    /// Whether it reviews each agent's first games.
    pub has_review: bool,
}

impl PageOptions {
    /// Refuses a title that is none.
    pub fn check(&self) -> Result<()> {
        if self
            .title
            .as_ref()
            .is_some_and(|title| title.trim().is_empty() || title.chars().count() > MAX_TITLE_CHARACTERS)
        {
            refuse!(message!("{} is empty, or over {} characters", setting("title"), MAX_TITLE_CHARACTERS));
        }
        Ok(())
    }
}

/// `games` says in a few words what was played.
pub fn page(title: &str, games: &str, body: &Markup) -> String {
    let title = printable(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "arena2048: " (title) " (" (games) ")" }
                style { (PreEscaped(include_str!("../page/page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}

pub fn figure(title: &str, caption: &str, chart: &Chart) -> Markup {
    html! { figure { h2 { (title) } p.lead { (caption) } (chart.svg()) } }
}

/// Whether a file is empty or a report, and so may be replaced by a new one.
pub fn is_report(path: &Path) -> bool {
    read_start(path)
        .is_ok_and(|start| start.is_empty() || String::from_utf8_lossy(&start).contains("<title>arena2048: "))
}
