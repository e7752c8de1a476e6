//! The four simple agents, which also run in the vector lanes.

use arena2048_core::{Board, Move, Result, Turn};
use arena2048_kernels::Policy;
use arena2048_search::Unit;

use crate::definition::AgentDef;
use crate::factory::AgentFactory;
use crate::options::{OptionDef, OptionType};
use crate::roles::{Advisor, Decision};

pub const ALL: [AgentDef; 4] = [RANDOM, GREEDY, PRIORITY, CYCLE];

pub const RANDOM: AgentDef = AgentDef {
    name: "random",
    about: "any legal move",
    revision: 1,
    options: &[],
    build: |_, _| Ok(factory(Policy::Random)),
};

pub const GREEDY: AgentDef = AgentDef {
    name: "greedy",
    about: "the most points now",
    revision: 1,
    options: &[&GREEDY_ORDER],
    build: |options, _| Ok(factory(Policy::Greedy(options.get(&GREEDY_ORDER)))),
};

pub const PRIORITY: AgentDef = AgentDef {
    name: "priority",
    about: "the first legal move in a fixed order: the corner strategy",
    revision: 1,
    options: &[&PRIORITY_ORDER],
    build: |options, _| Ok(factory(Policy::Priority(options.get(&PRIORITY_ORDER)))),
};

pub const CYCLE: AgentDef = AgentDef {
    name: "cycle",
    about: "the next legal move after the one last played",
    revision: 1,
    options: &[&CYCLE_ORDER],
    build: |options, _| Ok(factory(Policy::Cycle(options.get(&CYCLE_ORDER)))),
};

const GREEDY_ORDER: OptionDef<Orders> = order_option("ties go to the first of these", Move::ALL);
const PRIORITY_ORDER: OptionDef<Orders> =
    order_option("the moves, the favourite first", [Move::Down, Move::Left, Move::Right, Move::Up]);
const CYCLE_ORDER: OptionDef<Orders> = order_option("the moves to go round", Move::ALL);

const fn order_option(about: &'static str, default: [Move; 4]) -> OptionDef<Orders> {
    OptionDef { key: "order", about, values: Orders, default }
}

/// The four moves in any order, written as their first letters.
struct Orders;

impl OptionType for Orders {
    type Value = [Move; 4];

    fn parse(&self, text: &str) -> Option<[Move; 4]> {
        let moves: Vec<Move> = text.to_lowercase().chars().map(Move::from_letter).collect::<Option<_>>()?;
        let order: [Move; 4] = moves.try_into().ok()?;
        Move::ALL.iter().all(|direction| order.contains(direction)).then_some(order)
    }

    fn spell(&self, order: &[Move; 4]) -> Option<String> {
        Some(order.iter().map(|direction| direction.letter()).collect())
    }

    fn expected(&self) -> String {
        "the letters u, r, d and l, each once".into()
    }
}

fn factory(policy: Policy) -> AgentFactory {
    let mut factory = AgentFactory::of_advisor(move |_| Baseline { policy, last_move: None });
    factory.lane_policy = Some(policy);
    factory.gives_values = matches!(policy, Policy::Greedy(_));
    factory
}

struct Baseline {
    policy: Policy,
    last_move: Option<Move>,
}

impl Advisor for Baseline {
    #[inline]
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let legal = turn.legal();
        let first_legal = |order: [Move; 4]| order.into_iter().find(|&direction| legal.contains(direction));
        let choice = match self.policy {
            Policy::Random => legal.iter().nth(turn.stream().below(legal.len() as u32) as usize),
            Policy::Greedy(order) => return Ok(most_points(order, turn)),
            Policy::Priority(order) => first_legal(order),
            Policy::Cycle(mut order) => {
                let last_move = self.last_move.filter(|_| turn.number() > 0);
                if let Some(index) = order.iter().position(|&direction| Some(direction) == last_move) {
                    order.rotate_left(index + 1);
                }
                first_legal(order)
            }
        };
        self.last_move = choice;
        Ok(Decision::without_values(choice.unwrap_or(Move::Up)))
    }
}

#[inline]
fn most_points(order: [Move; 4], turn: &Turn) -> Decision {
    let points = Move::ALL.map(|direction| Some(turn.board().push(direction)?.points));
    // Of equal items `max_by_key` takes the last, and a tie must go to the first.
    let choice = order.into_iter().rev().max_by_key(|&direction| points[direction as usize]);
    let values = points.map(|points| Some(points? as f64));
    Decision { choice: choice.unwrap_or(Move::Up), values, unit: Unit::Points, milestone: None }
}
