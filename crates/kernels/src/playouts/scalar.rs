//! Playouts without vectors, on the bitboard's tables.

use arena2048_core::{Bitboard, Board, Move, Position, Stream, has_merged_into};

use super::{Finished, Playouts, Start, position_of};
use crate::policy::PolicyTables;

/// Each part of a turn waits for the one before, so the CPU is given that part of several games together.
const GAMES_AT_ONCE: usize = 8;

pub fn play(settings: &Playouts, starts: impl Iterator<Item = Start>, mut finish: impl FnMut(Finished<'_>)) {
    let referee = Referee { settings, policy: PolicyTables::new(settings.policy) };
    let mut starts = starts.fuse();
    let mut playing = Vec::new();
    loop {
        while playing.len() < GAMES_AT_ONCE
            && let Some(start) = starts.next()
        {
            let (board, mut game) = referee.start(&start);
            match Bitboard::with_room(&board, game.move_limit as u32) {
                Some(board) => playing.push((board, game)),
                None => finish(referee.play_to_the_end(board, &mut game)),
            }
        }
        if playing.is_empty() {
            return;
        }
        let ended = referee.play_until_one_stops(&mut playing);
        let (board, mut game) = playing.swap_remove(ended);
        finish(referee.play_to_the_end(board.into(), &mut game));
    }
}

/// All of a game but its board.
struct Playout {
    game: u64,
    spawns: Stream,
    choices: Stream,
    score: u64,
    moves: u64,
    /// On a bitboard, it also stops before its tiles could add up to 65536.
    move_limit: u64,
    last_move: u8,
    is_reached: bool,
    actions: Vec<Move>,
}

struct Referee<'a> {
    settings: &'a Playouts,
    policy: PolicyTables,
}

impl Referee<'_> {
    fn start(&self, start: &Start) -> (Position, Playout) {
        let mut spawns = self.settings.spawn_key.stream(start.game);
        let mut board = position_of(start.codes);
        for _ in 0..self.settings.opening_spawns {
            board = self.settings.chances.spawned(&board, spawns.word());
        }
        let game = Playout {
            game: start.game,
            spawns,
            choices: self.settings.agent_key.stream(start.game),
            score: 0,
            moves: 0,
            move_limit: self.settings.max_moves.min(65535u64.saturating_sub(board.tiles().sum()) / 4),
            last_move: self.policy.move_before_start(),
            is_reached: false,
            actions: Vec::new(),
        };
        (board, game)
    }

    /// Returns the index of a game that has stopped.
    fn play_until_one_stops(&self, games: &mut [(Bitboard, Playout)]) -> usize {
        loop {
            let mut pushed = 0;
            for (board, game) in &mut *games {
                let Some(after) = self.push(*board, game) else { break };
                *board = after;
                pushed += 1;
            }
            for (board, game) in &mut games[..pushed] {
                *board = self.settings.chances.spawned(board, game.spawns.word());
            }
            if pushed < games.len() {
                return pushed;
            }
        }
    }

    /// Plays whatever is left of a game, with tiles of any size.
    fn play_to_the_end<'a>(&self, mut board: Position, game: &'a mut Playout) -> Finished<'a> {
        game.move_limit = self.settings.max_moves;
        while let Some(after) = self.push(board, game) {
            board = self.settings.chances.spawned(&after, game.spawns.word());
        }
        let Playout { game, score, moves, is_reached, ref actions, .. } = *game;
        Finished {
            game,
            codes: std::array::from_fn(|cell| board.code(cell)),
            score,
            moves,
            is_reached,
            actions,
        }
    }

    /// Makes the policy's push and returns its afterstate, unless the game stops here.
    #[inline(always)]
    fn push<B: Board>(&self, board: B, game: &mut Playout) -> Option<B> {
        let legal = board.legal_moves();
        if legal.is_empty() || game.moves == game.move_limit || game.is_reached {
            return None;
        }
        game.last_move = self.policy.choose_one(&board, legal, game.last_move, &mut game.choices);
        let direction = Move::ALL[usize::from(game.last_move)];
        let push = board.pushed(direction);
        game.score += push.points;
        game.moves += 1;
        if self.settings.keep_moves {
            game.actions.push(direction);
        }
        if let Some(code) = self.settings.stop_code {
            game.is_reached = has_merged_into(&board, &push.after, code);
        }
        Some(push.after)
    }
}
