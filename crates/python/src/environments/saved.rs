//! The state of environments in a pickle. `docs/formats.md` describes it.

use arena2048_core::{Error, Key, Purpose, Result, Setup, refuse, words_drawn};
use arena2048_kernels::Backend;
use arena2048_runner::StartBoards;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::episodes::{Episodes, Limits, Sequence};
use crate::results::json;

/// Format 2 adds start boards and the tile to stop at.
const FORMAT: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u64,
    setup: Setup,
    /// One a line.
    #[serde(default)]
    starts: Option<String>,
    limits: Limits,
    seed_of_choices: u64,
    choices_drawn: u64,
    environments: Vec<SavedEpisode>,
}

#[derive(Serialize, Deserialize)]
struct SavedEpisode {
    sequence: Sequence,
    exponents: Vec<u8>,
    spawns_drawn: u64,
    score: f64,
    steps: u32,
    illegal_in_a_row: u32,
    ended: bool,
}

pub fn save(episodes: &Episodes) -> String {
    let games = &episodes.games;
    let episode = |(place, codes): (usize, &[u8])| SavedEpisode {
        sequence: episodes.sequences[place],
        exponents: codes.into(),
        spawns_drawn: words_drawn(&games.spawns[place]),
        score: episodes.scores[place],
        steps: episodes.steps[place],
        illegal_in_a_row: episodes.streaks[place],
        ended: episodes.ended[place],
    };
    json(&Saved {
        format: FORMAT,
        setup: games.setup,
        starts: episodes
            .starts
            .as_ref()
            .map(|starts| (0..starts.count()).map(|game| format!("{}\n", starts.board_of(game))).collect()),
        limits: episodes.limits,
        seed_of_choices: episodes.seed_of_choices,
        choices_drawn: words_drawn(&episodes.choices),
        environments: games.codes.chunks(games.setup.size().cells()).enumerate().map(episode).collect(),
    })
}

pub fn restore(text: &str, backend: Backend) -> Result<Episodes> {
    let damaged = |error| Error::input(error).at("the pickled environment is damaged");
    let fields: Value = serde_json::from_str(text).map_err(damaged)?;
    if !fields["format"].as_u64().is_some_and(|format| (1..=FORMAT).contains(&format)) {
        refuse!("the pickled environment has format {}; upgrade arena2048", fields["format"]);
    }
    let saved = Saved::deserialize(fields).map_err(damaged)?;
    let starts =
        saved.starts.map(|text| StartBoards::read(text.as_bytes(), saved.setup.rules())).transpose()?;
    let mut episodes = Episodes::new(saved.setup, starts, saved.environments.len(), saved.limits, backend);
    episodes.seed_choices(saved.seed_of_choices, saved.choices_drawn);
    for (place, episode) in saved.environments.iter().enumerate() {
        let Sequence { seed, next, stride } = episode.sequence;
        let spawns =
            Key::new(seed, Purpose::Spawns).stream_after(next.wrapping_sub(stride), episode.spawns_drawn);
        episodes.games.set(place, &episodes.games.board_of(&episode.exponents), spawns);
        episodes.sequences[place] = episode.sequence;
        episodes.scores[place] = episode.score;
        episodes.steps[place] = episode.steps;
        episodes.streaks[place] = episode.illegal_in_a_row;
        episodes.ended[place] = episode.ended;
    }
    Ok(episodes)
}
