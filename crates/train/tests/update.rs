//! The learner against a naive twin, which keeps its weights in a hash map and follows the papers.

use std::collections::HashMap;

use arena2048_core::*;
use arena2048_kernels::Backend;
use arena2048_ntuple::WeightLookup;
use arena2048_train::{Budget, Method, Settings, SettingsRequest, Trainer};

const PATTERNS: [&[usize]; 2] = [&[0, 1, 2], &[4, 5]];
/// A point, in the integers that weights are.
const POINT: i64 = 1024;

/// A pattern's number, and the codes in its cells.
type Feature = (usize, Vec<u8>);

#[derive(Clone, Copy, Default)]
struct Weight {
    value: i32,
    errors: f32,
    absolute_errors: f32,
}

struct Naive {
    settings: Settings,
    weights: HashMap<Feature, Weight>,
}

fn features(board: &Position) -> Vec<Feature> {
    let mut images = vec![*board];
    for _ in 0..3 {
        images.push(images[images.len() - 1].transposed().mirrored());
    }
    let mirrored: Vec<Position> = images.iter().map(Board::mirrored).collect();
    let mut features = Vec::new();
    for (number, cells) in PATTERNS.iter().enumerate() {
        for image in images.iter().chain(&mirrored) {
            features.push((number, cells.iter().map(|&cell| image.code(cell)).collect()));
        }
    }
    features
}

impl Naive {
    fn value(&self, after: &Position) -> i64 {
        let learned = features(after).into_iter().filter_map(|feature| self.weights.get(&feature).copied());
        self.settings.init as i64 * POINT + learned.map(|weight| i64::from(weight.value)).sum::<i64>()
    }

    fn update(&mut self, after: &Position, error: f32) {
        let features = features(after);
        let step = self.settings.rate * error / features.len() as f32;
        // A weight that a symmetric board has twice takes two steps, and counts the error once.
        let before: Vec<Weight> =
            features.iter().map(|feature| self.weights.get(feature).copied().unwrap_or_default()).collect();
        let coherence = |weight: &Weight| (weight.errors.abs() + 1.0) / (weight.absolute_errors + 1.0);
        let share = |weight: &Weight| coherence(weight) * coherence(weight).sqrt();
        let all_shares: f32 = before.iter().map(share).sum();
        let gain = 3.5 * self.settings.rate * all_shares / (0.3 * features.len() as f32 + all_shares);
        let normalized_step = gain.min(1.0) * error / all_shares;
        for (feature, before) in features.into_iter().zip(before) {
            let weight = self.weights.entry(feature).or_default();
            weight.value += match self.settings.method {
                Method::Td => step,
                Method::Tc => step * coherence(&before),
                Method::Ntc => normalized_step * share(&before),
            }
            .round_ties_even() as i32;
            weight.errors = before.errors + error;
            weight.absolute_errors = before.absolute_errors + error.abs();
        }
    }

    /// `horizon` is the number of afterstates that an error reaches.
    fn episode(&mut self, index: u64, horizon: usize) -> u64 {
        let mut game = training_game(&Setup::default(), index);
        let mut waiting: Vec<(Position, f32)> = Vec::new();
        loop {
            let board = *game.turn().board();
            let mut best: Option<(Move, Position, i64)> = None;
            for direction in board.legal_moves().iter() {
                let push = board.pushed(direction);
                let value = push.points as i64 * POINT + self.value(&push.after);
                if best.is_none_or(|(_, _, best)| value > best) {
                    best = Some((direction, push.after, value));
                }
            }
            if let Some((last, _)) = waiting.last() {
                let error = (best.map_or(0, |(_, _, value)| value) - self.value(last)) as f32;
                for (age, (_, sum)) in waiting.iter_mut().rev().enumerate() {
                    *sum += self.settings.lambda.powi(age as i32) * error;
                }
            }
            let Some((direction, after, _)) = best else { break };
            if waiting.len() == horizon {
                let (oldest, error) = waiting.remove(0);
                self.update(&oldest, error);
            }
            waiting.push((after, 0.0));
            game.play(direction);
        }
        for (after, error) in waiting {
            self.update(&after, error);
        }
        game.turn().score()
    }
}

#[test]
fn the_learner_plays_the_naive_games_and_learns_the_naive_weights() {
    let lines = include_str!("../../../fixtures/positions.txt").lines();
    let boards: Vec<Position> = lines.map(|line| line.parse().unwrap()).collect();
    let bitboards: Vec<Bitboard> = boards.iter().flat_map(Bitboard::of).collect();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (method, rate, lambda, horizon, init) in
        [(Method::Td, 0.1, 0.0, 1, 0.0), (Method::Td, 0.05, 0.5, 4, 500.0), (Method::Tc, 1.0, 0.5, 4, 0.0)]
    {
        let request = SettingsRequest {
            net: "012 45".parse().ok(),
            method: Some(method),
            lambda: Some(lambda),
            rate: Some(rate),
            init: Some(init),
            counts_episodes: true,
            ..SettingsRequest::default()
        };
        let mut naive = Naive { settings: request.resolve(None).unwrap(), weights: HashMap::new() };
        let scores: Vec<u64> = (0..20).map(|index| naive.episode(index, horizon)).collect();
        let values: Vec<i64> = boards.iter().map(|board| naive.value(board)).collect();
        for backend in Backend::available() {
            let mut trainer = Trainer::new(&request).unwrap();
            // One episode a round, since the learner would otherwise play several side by side.
            let learned: Vec<u64> = (1..=20)
                .map(|episodes| {
                    one_thread
                        .install(|| trainer.train_round(Budget::Episodes(episodes), backend))
                        .unwrap()
                        .score
                })
                .collect();
            assert_eq!(learned, scores, "{method} on {backend}");
            assert_eq!(WeightLookup::new(trainer.network().clone(), backend).values(&bitboards), values);
        }
    }
}

/// The sum of the shares is rounded in another order, so the two drift apart. One short episode stays close.
#[test]
fn the_normalized_update_is_the_naive_one() {
    let request = SettingsRequest {
        net: "012 45".parse().ok(),
        method: Some(Method::Ntc),
        rate: Some(0.6),
        counts_episodes: true,
        ..Default::default()
    };
    let mut naive = Naive { settings: request.resolve(None).unwrap(), weights: HashMap::new() };
    let score = naive.episode(0, 4);
    let mut trainer = Trainer::new(&request).unwrap();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let round = one_thread.install(|| trainer.train_round(Budget::Episodes(1), Backend::fastest())).unwrap();
    assert_eq!(round.score, score);
    let board: Position = "8 4 2 0/4 2 0 0/2 0 0 0/0 0 0 0".parse().unwrap();
    let learned = WeightLookup::new(trainer.network().clone(), Backend::fastest())
        .values(&[Bitboard::of(&board).unwrap()])[0];
    assert!(learned.abs() > POINT && (learned - naive.value(&board)).abs() < POINT / 20, "{learned}");
}
