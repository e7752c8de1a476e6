//! The `--format` flags.

use arena2048_core::Result;
use arena2048_runner::Summary;
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::console;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
}

#[derive(Args)]
pub struct FormatFlag {
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    pub format: Format,
}

impl FormatFlag {
    pub fn print(&self, value: &impl Serialize, table: impl FnOnce() -> String) -> Result<()> {
        console::print(&if self.format == Format::Json { console::json(value) } else { table() })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SummaryFormat {
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(Args)]
pub struct SummaryFormatFlag {
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: SummaryFormat,
}

impl SummaryFormatFlag {
    pub fn is_table(&self) -> bool {
        self.format == SummaryFormat::Table
    }

    pub fn print(&self, summary: &Summary) -> Result<()> {
        console::print(&match self.format {
            SummaryFormat::Table => arena2048_report::table(summary),
            SummaryFormat::Json => console::json(summary),
            SummaryFormat::Csv => arena2048_report::csv(summary),
            SummaryFormat::Markdown => arena2048_report::markdown(summary),
        })
    }
}
