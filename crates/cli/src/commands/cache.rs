use arena2048_core::text::{bytes, counted, printable, quoted};
use arena2048_core::{Result, refuse};
use arena2048_report::TextTable;
use arena2048_storage::shown;
use arena2048_tables::CachedFile;
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::output::FormatFlag;

/// List the tables in the cache, or remove them; each is built again when it is needed
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 cache
  arena2048 cache clear
  arena2048 cache clear endgame-block-512.table")]
pub struct Cache {
    /// What to do
    #[arg(value_enum, default_value = "list")]
    action: Action,
    /// Only the tables with these names [default: all]
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    List,
    Clear,
}

impl Cache {
    pub fn execute(self) -> Result<()> {
        let folder = arena2048_tables::Cache::of_user()?.folder;
        let mut tables = arena2048_tables::list(&folder)?;
        if let Some(unknown) = self.files.iter().find(|&file| tables.iter().all(|table| table.file != *file))
        {
            refuse!("{} holds no table {}; `arena2048 cache` lists them", shown(&folder), quoted(unknown));
        }
        tables.retain(|table| self.files.is_empty() || self.files.contains(&table.file));

        let is_cleared = self.action == Action::Clear;
        if is_cleared {
            tables.iter().try_for_each(CachedFile::remove)?;
        }
        let total: u64 = tables.iter().map(|table| table.bytes).sum();
        let result = json!({ "folder": folder.to_string_lossy(), "tables": tables, "bytes": total, "removed": is_cleared });
        self.format.print(&result, || {
            let amount = format!("{}, {}", counted(tables.len(), "file"), bytes(total));
            let place = if is_cleared { "removed from" } else { "in" };
            format!("{}{amount}, {place} {}\n", listing(&tables), shown(&folder))
        })
    }
}

fn listing(tables: &[CachedFile]) -> String {
    let mut listing = TextTable::new(2, ["file", "holds", "size"]);
    for table in tables {
        listing.add([printable(&table.file), table.holds.clone(), bytes(table.bytes)]);
    }
    if tables.is_empty() { String::new() } else { listing.text() }
}
