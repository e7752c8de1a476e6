//! What the agents that search have in common: their options, and the search as an [`Advisor`].

use std::time::Duration;

use arena2048_core::{Game, Move, Position, Result, Size, Turn, refuse};
use arena2048_search::selective::Selective;
use arena2048_search::{Depth, Evaluator, Expectimax, Limits, MoveValues};

use crate::options::{Number, OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision};

/// Under this cutoff hardly a path is cut, and each move deeper costs some ten times as much.
const TINY_CUTOFF: f64 = 1e-7;

/// The option `depth`, with an agent's own default.
pub const fn depth_option(default: u32) -> OptionDef<Depths> {
    OptionDef {
        key: "depth",
        about: "its own moves to look at, 1 to 12, or auto",
        values: Depths,
        default: Depth::Fixed(default),
    }
}

/// The option `cutoff`.
pub const CUTOFF: OptionDef<Number<f64>> = OptionDef {
    key: "cutoff",
    about: "stop at paths less likely than this; 0 searches everything",
    values: Number { what: "a probability", range: 0.0..=1.0 },
    default: 0.0001,
};

/// The option `time`.
pub const TIME: OptionDef<Optional<Number<u64>>> = OptionDef {
    key: "time",
    about: "milliseconds a move: deepen until then, or to the depth given; not repeatable",
    values: Optional(Number { what: "milliseconds", range: 1..=3_600_000 }),
    default: None,
};

/// The values of `depth`.
pub struct Depths;

const FIXED_DEPTHS: Number<u32> = Number { what: "a whole number", range: 1..=Depth::MAX };

impl OptionType for Depths {
    type Value = Depth;

    fn parse(&self, text: &str) -> Option<Depth> {
        if text == "auto" { Some(Depth::Auto) } else { FIXED_DEPTHS.parse(text).map(Depth::Fixed) }
    }

    fn spell(&self, depth: &Depth) -> Option<String> {
        Some(depth.to_string())
    }

    fn expected(&self) -> String {
        format!("auto or {}", FIXED_DEPTHS.expected())
    }
}

/// Reads `depth`, [`CUTOFF`] and [`TIME`], and refuses a search that would never end.
pub fn limits(options: &mut Options, depth: &OptionDef<Depths>, size: Size) -> Result<Limits> {
    let time = options.get(&TIME).map(Duration::from_millis);
    if time.is_some() {
        options.default_to(depth, Depth::Fixed(Depth::MAX));
    }
    let depth = options.get(depth);
    let cutoff = options.get(&CUTOFF);
    let max_uncut_depth = match size.cells() {
        ..=16 => 8,
        17..=25 => 6,
        26..=36 => 5,
        _ => 4,
    };
    if time.is_none()
        && cutoff < TINY_CUTOFF
        && matches!(depth, Depth::Fixed(moves) if moves > max_uncut_depth)
    {
        refuse!(
            "depth {depth} would never finish; with a cutoff under {TINY_CUTOFF} the limit is \
             {max_uncut_depth} on {size}, so lower the depth or raise the cutoff"
        );
    }
    Ok(Limits { depth, cutoff, time })
}

impl<E: Evaluator> Advisor for Expectimax<E> {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        self.set_chances(turn.chances());
        let values = self.values(turn.board());
        Ok(Decision::best_of(values, self.evaluator().unit()))
    }

    fn value_all(
        &mut self,
        boards: &[Position],
        game_at: &dyn Fn(&Position) -> Game,
        values: &mut Vec<MoveValues>,
    ) -> Result<()> {
        // Of a game it needs only the chances, which all the boards share.
        if let Some(first) = boards.first() {
            self.set_chances(game_at(first).turn().chances());
        }
        values.extend(boards.iter().map(|board| self.values(board)));
        Ok(())
    }
}

impl<E: Evaluator> Advisor for Selective<E> {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let (values, unit) = self.advise(turn.board(), turn.chances());
        Ok(Decision::best_of(values, unit))
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        Ok(self.choose(turn.board(), turn.chances()))
    }
}
