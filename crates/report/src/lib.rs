//! Results for people: terminal tables, CSV, Markdown, HTML and plots.

mod chart;
mod comparison;
mod curve;
mod figures;
mod hints;
mod html;
mod paired;
mod plots;
mod reproduce;
mod review;
mod solved;
mod spreadsheet;
mod standings;
mod text_table;
mod tuning;

pub use comparison::comparison;
pub use curve::{learning_curve, learning_curves};
pub use figures::chance;
pub use hints::{agents, analysis};
pub use html::{html_page, html_tables, is_report};
pub use plots::speed_plot;
pub use review::{missing_tables, review_of_game, review_of_games};
pub use solved::solved;
pub use spreadsheet::csv;
pub use standings::{markdown, table};
pub use text_table::TextTable;
pub use tuning::tuning;
