use arena2048_core::text::CommandLine;
use arena2048_core::{Result, refuse};
use arena2048_runner::{Comparison, Entrant, Harness, Request, Side};
use clap::Args;

use super::run::{check_failures, show_so_far};
use crate::arguments::{PlanFlags, count};
use crate::output::FormatFlag;

/// Find out whether A is better than B, and stop as soon as that is known
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 compare greedy priority
  arena2048 compare \"new=exec:python3 bot.py\" stored:runs/first:mine
  arena2048 compare expectimax expectimax:depth=3 --metric wins --margin 1
  arena2048 compare --resume --out runs/duel --max-games 5000")]
pub struct Compare {
    /// An agent as for `run`, or stored:DIR[:LABEL] for one of an earlier run
    #[arg(required_unless_present = "resume", requires = "b")]
    a: Option<String>,
    /// The agent to compare it with
    #[arg(required_unless_present = "resume")]
    b: Option<String>,
    /// A difference that does not matter: percent of the average score, or points of win rate [default: 2]
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true, value_parser = |text: &str| text.trim_end_matches('%').parse::<f64>())]
    margin: Option<f64>,
    /// The accepted chance of a wrong verdict [default: 0.05]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// Give up after this many games [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    max_games: Option<u64>,
    #[arg(long, hide = true, value_parser = |_: &str| Err::<u64, _>("a comparison stops by itself; to cap it, use --max-games"))]
    games: Option<u64>,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Compare {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        let Compare { margin, alpha, max_games, .. } = self;
        let request = Request { margin, alpha, max_games, ..self.plan.request() };
        let [a, b] = self.sides(&request)?;
        let stored_a = Side::stored(&a.0, &a.1)?;
        let stored_b = Side::stored(&b.0, &b.1)?;
        let (plan, config) =
            request.resolve(&mut harness, Side::plan_of(stored_a.iter().chain(&stored_b)))?;

        let load = |stored: Option<Side>, (label, spec): &(String, String)| match stored {
            Some(side) => Ok(side),
            None => Entrant::load_typed(label, spec, &plan.setup, &harness).map(Side::Live),
        };
        let sides = [load(stored_a, &a)?, load(stored_b, &b)?];
        let is_live = sides.each_ref().map(|side| matches!(side, Side::Live(_)));
        let print = |comparison: &Comparison| {
            self.format.print(comparison, || arena2048_report::comparison(comparison, &CommandLine))
        };
        let comparison = arena2048_runner::compare(&plan, sides, &config, &harness)
            .map_err(|ended| show_so_far(ended, &request, print))?;
        print(&comparison)?;

        // A stored side's failures are old news.
        let agents = comparison.summary.agents.iter().zip(is_live);
        check_failures(agents.filter_map(|(agent, is_live)| is_live.then_some(agent)))
    }

    /// The label and the text of each side: those that are typed, or else those of the resumed comparison.
    fn sides(&self, request: &Request) -> Result<[(String, String); 2]> {
        if let (Some(a), Some(b)) = (&self.a, &self.b) {
            return Ok(
                [Entrant::split(a), Entrant::split(b)].map(|(label, spec)| (label.into(), spec.into()))
            );
        }
        match request.resumed_agents()?.map(Vec::try_into) {
            Some(Ok(resumed)) => Ok(resumed),
            _ => refuse!("--out holds no comparison to resume; name the agents A and B"),
        }
    }
}
