//! Whole games that show how strong a network has become. Nothing is learned from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena2048_core::{Key, Purpose, Stream};
use arena2048_formats::curve::Milestones;
use arena2048_kernels::Backend;
use arena2048_ntuple::{Afterstates, Network, WeightLookup};
use arena2048_stats::Moments;
use arena2048_tables::endgame::book::Guide;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::budget::Spent;
use crate::episode::{Games, TrainingBoard};
use crate::style::best_hinted;
use crate::trace::GAMES_AT_ONCE;

/// Test games take the training streams from here on, which no episode ever reaches.
const FIRST_STREAM: u64 = 1 << 63;
/// A game that dies up to this share of a stretch past its beginning has failed in the stretch before, whose
/// tiles never merged.
const LAG: f64 = 3.0 / 16.0;

/// The result of the test games at one point of a training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestGames {
    /// The moves trained until then.
    pub moves: u64,
    /// The episodes until then.
    pub episodes: u64,
    /// The time spent learning until then.
    pub seconds: f64,
    /// The number of games.
    pub games: u64,
    /// Their mean score.
    pub mean_score: f64,
    /// Its 95% interval.
    pub mean_score_ci95: [f64; 2],
    /// Their moves in all.
    pub total_moves: u64,
    /// The games by their largest tile.
    pub max_tile_counts: BTreeMap<u64, u64>,
    /// The games by the sum at which the stretch that they died in begins.
    pub deaths: BTreeMap<u64, u64>,
}

struct Game<B> {
    board: B,
    spawns: Stream,
    score: u64,
    moves: u64,
}

impl TestGames {
    /// Half the width of the mean score's interval.
    pub(crate) fn margin(&self) -> f64 {
        (self.mean_score_ci95[1] - self.mean_score_ci95[0]) / 2.0
    }

    /// Plays this many games at depth 1, on the current rayon pool.
    pub(crate) fn play<B: TrainingBoard>(
        network: &Arc<Network>,
        guide: &Guide,
        backend: Backend,
        seed: u64,
        source: Games<B>,
        games: u64,
        spent: Spent,
    ) -> Self {
        let new_game = |index: u64| {
            let mut spawns = Key::new(seed, Purpose::TrainingSpawns).stream(FIRST_STREAM + index);
            Game { board: source.first_board(index, &mut spawns), spawns, score: 0, moves: 0 }
        };
        let mut all: Vec<Game<B>> = (0..games).map(new_game).collect();
        all.par_chunks_mut(GAMES_AT_ONCE)
            .for_each(|games| play_out(games, source, guide, WeightLookup::new(network.clone(), backend)));

        let Milestones { stretch, .. } = Milestones::of(network.layout().variant);
        let lag = (LAG * stretch as f64) as u64;
        let mut scores = Moments::default();
        let mut max_tile_counts = BTreeMap::new();
        let mut deaths = BTreeMap::new();
        for Game { board, score, .. } in &all {
            scores.add(*score as f64);
            *max_tile_counts.entry(board.max_tile()).or_default() += 1;
            *deaths.entry(board.mass().saturating_sub(lag) / stretch * stretch).or_default() += 1;
        }
        let mean_score = all.iter().map(|game| game.score).sum::<u64>() as f64 / games as f64;
        Self {
            moves: spent.moves,
            episodes: spent.episodes,
            seconds: spent.seconds,
            games,
            mean_score,
            mean_score_ci95: scores.interval().unwrap_or([mean_score; 2]),
            total_moves: all.iter().map(|game| game.moves).sum(),
            max_tile_counts,
            deaths,
        }
    }

    /// The share of the games that made this tile.
    pub fn reach(&self, tile: u64) -> f64 {
        self.max_tile_counts.range(tile..).fold(0.0, |sum, (_, &games)| sum + games as f64)
            / self.games.max(1) as f64
    }

    /// For each stretch of the sum up to the last death: where it begins, the games that were still alive
    /// there, and those of them that died in it.
    pub fn hazards(&self, milestones: &Milestones) -> Vec<[u64; 3]> {
        let last = self.deaths.keys().last().map_or(0, |&sum| sum.min(1 << 17));
        let mut alive = self.games;
        let stretch = |sum| {
            let died = self.deaths.get(&sum).copied().unwrap_or(0);
            let arrived = alive;
            alive = alive.saturating_sub(died);
            [sum, arrived, died]
        };
        (0..=last).step_by(milestones.stretch as usize).map(stretch).collect()
    }
}

fn play_out<B: TrainingBoard>(games: &mut [Game<B>], source: Games<B>, guide: &Guide, lookup: WeightLookup) {
    let mut playing: Vec<_> =
        games.iter_mut().map(|game| (Afterstates::of(game.board, &lookup), game)).collect();
    while !playing.is_empty() {
        playing.retain_mut(|(afterstates, game)| {
            let hinted =
                game.board.as_bitboard().and_then(|board| Some((board, guide.look_up(&board.into())?)));
            let best = match hinted {
                Some((board, hint)) => best_hinted(board, &hint, afterstates, &lookup),
                None => afterstates.best(&lookup),
            };
            let Some(best) = best else { return false };
            game.board = source.next_board(game.board, &best, &mut game.spawns);
            game.score += u64::from(best.points);
            game.moves += 1;
            let goes_on = !game.board.is_at_its_limit();
            if goes_on {
                afterstates.set(game.board, &lookup);
            }
            goes_on
        });
    }
}
