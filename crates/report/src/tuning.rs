use arena2048_core::text::{counted, grouped, printable};
use arena2048_runner::tune::Tuned;

use crate::standings::table;

/// What a tuning found, in sentences.
pub fn tuning(tuned: &Tuned) -> String {
    let games = counted(tuned.games, "game");
    let mut text = match &tuned.best {
        None => format!("There is no best: no key made a difference that {games} could show.\n"),
        Some(best) => {
            let values: Vec<_> = best.values.iter().map(|(key, value)| format!("{key}={value}")).collect();
            format!("Best after {games}: {}\n{}\n", values.join(" "), printable(&best.agent))
        }
    };
    for (key, _) in tuned.effects.iter().filter(|&(_, &has_effect)| tuned.best.is_some() && !has_effect) {
        text += &format!("{key} made no difference that these games could show.\n");
    }
    if tuned.failed > 0 {
        text += &format!("The agent failed {} of the search's games.\n", grouped(tuned.failed));
    }
    if let Ok(Some(summary)) = &tuned.held_out {
        text += &format!("\nOn games that it was not tuned on: {}", table(summary));
    }
    text
}
