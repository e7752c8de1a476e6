//! Results for people: terminal tables, CSV, Markdown, HTML and plots.

mod chart;
mod comparison;
mod curve;
mod figures;
mod games;
mod hints;
mod html;
mod moves;
mod outlook;
mod page;
mod paired;
mod plots;
mod private;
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
pub use html::{html_page, html_tables};
pub use moves::{ShownMove, moves};
pub use outlook::{cost, outlook};
pub use page::{PageOptions, is_report};
pub use plots::speed_plot;
pub use review::{missing_tables, review_of_game, review_of_games};
pub use solved::solved;
pub use spreadsheet::csv;
pub use standings::{markdown, table};
pub use text_table::TextTable;
pub use tuning::{tuning, tuning_page};
