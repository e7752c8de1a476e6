use arena2048_agents::Advisor;
use arena2048_core::{Board, Game, Move, Result, Setup, Turn};
use arena2048_formats::{SavedGame, letters, play_actions, read_saved_game};

/// One of the seeded games, with the moves so far. It can be undone and saved.
#[derive(Clone, Debug)]
pub struct Session {
    setup: Setup,
    game: Game,
    moves: Vec<Move>,
}

impl Session {
    /// The start of the game with this index.
    pub fn new(setup: Setup, index: u64) -> Self {
        Self { setup, game: Game::new(&setup, index), moves: Vec::new() }
    }

    /// Goes on from the content of a saved game's file.
    pub fn load(file: &[u8]) -> Result<Self> {
        let SavedGame { setup, game, actions, .. } = read_saved_game(file)?;
        let mut moves = Vec::new();
        let game = play_actions(&setup, game, &actions, |direction, _| moves.push(direction))?;
        Ok(Self { setup, game, moves })
    }

    /// The content of a saved game's file.
    pub fn save(&self) -> String {
        SavedGame::new(self.setup, self.turn().game(), letters(&self.moves)).to_text()
    }

    /// Its rules, size, start board and seed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The state of play.
    pub fn turn(&self) -> &Turn {
        self.game.turn()
    }

    /// Whether no move is legal.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Whether the goal is on the board.
    pub fn is_won(&self) -> bool {
        self.turn().board().goal_tiles() > 0
    }

    /// Plays a move, and returns whether it was legal.
    pub fn play(&mut self, direction: Move) -> bool {
        let is_legal = self.game.play(direction).is_some();
        if is_legal {
            self.moves.push(direction);
        }
        is_legal
    }

    /// The move that an agent would play now, drawing on this game's own stream. `None` once it is over.
    pub fn ask(&mut self, advisor: &mut dyn Advisor) -> Result<Option<Move>> {
        if self.is_over() {
            return Ok(None);
        }
        advisor.decide_move(self.game.turn_mut()).map(Some)
    }

    /// Takes back a move, and returns whether there was one. The same move would meet the same spawn again.
    pub fn undo(&mut self) -> bool {
        let had_move = self.moves.pop().is_some();
        self.game = Game::new(&self.setup, self.turn().game());
        for &direction in &self.moves {
            self.game.play(direction);
        }
        had_move
    }

    /// Whether the goal was reached, in a sentence.
    pub fn verdict(&self) -> String {
        let goal = self.setup.rules().goal();
        let largest = self.turn().board().max_tile();
        if largest > goal {
            format!("You reached {goal}, and your largest tile is {largest}!")
        } else if self.is_won() {
            format!("You reached {goal}!")
        } else {
            format!("You did not reach {goal}; your largest tile is {largest}.")
        }
    }
}
