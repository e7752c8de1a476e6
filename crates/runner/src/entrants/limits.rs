//! How many agents a run may have, and under which labels.

use std::collections::HashSet;

use arena2048_core::text::quoted;
use arena2048_core::{Result, refuse};

use crate::entrants::entrant::MAX_TEXT_BYTES;

pub const MAX_AGENTS: usize = 1000;

pub fn check_agent_count(count: usize) -> Result<()> {
    if !(1..=MAX_AGENTS).contains(&count) {
        refuse!("there are {count} agents; give 1 to {MAX_AGENTS}");
    }
    Ok(())
}

/// Refuses a label that is empty, too long or already `taken`, and else takes it.
pub fn check_label<'a>(label: &'a str, taken: &mut HashSet<&'a str>) -> Result<()> {
    if label.trim().is_empty() || label.len() > MAX_TEXT_BYTES {
        refuse!(
            "the label {} is empty or over {MAX_TEXT_BYTES} bytes; write NAME or LABEL=NAME",
            quoted(label)
        );
    }
    if !taken.insert(label) {
        refuse!("two agents have the label {}; tell them apart with LABEL=AGENT", quoted(label));
    }
    Ok(())
}
