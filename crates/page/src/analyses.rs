//! Hints, and quick verdicts on single moves.

use std::sync::Arc;

use arena2048_core::{Move, Position, Result, Setup, refuse};
use arena2048_session::{Advisors, Analyzer, Mistake, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::{Agents, offered};
use crate::supervisor::{SEARCH_TIME, Supervisor, time_limit, too_slow};

#[derive(Deserialize)]
pub struct Boards {
    rules: String,
    rare_chance: Option<String>,
    agent: Option<String>,
    boards: Vec<String>,
    #[serde(default)]
    played: Vec<Move>,
}

pub fn analyze(request: &Boards, agents: &Arc<Agents>, supervisor: &impl Supervisor) -> Result<Value> {
    let verdicts = as_many_as_time_allows(request, agents, supervisor)?;
    Ok(verdicts.iter().map(|verdict| json!(verdict.analysis)).collect())
}

pub fn review(request: &Boards, agents: &Arc<Agents>, supervisor: &impl Supervisor) -> Result<Value> {
    let verdicts = as_many_as_time_allows(request, agents, supervisor)?;
    let judged = verdicts.iter().zip(&request.played).map(|(verdict, &played)| {
        let mistake = Mistake::of(0, played, verdict)?;
        Ok(json!(mistake.map(|mistake| json!({ "best": mistake.best, "loss": mistake.loss }))))
    });
    judged.collect()
}

fn as_many_as_time_allows(
    request: &Boards,
    agents: &Arc<Agents>,
    supervisor: &impl Supervisor,
) -> Result<Vec<Verdict>> {
    let rules = request.rules.parse()?;
    let chances = request.rare_chance.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    let agent = request.agent.as_deref();
    let analyzer = agents.analyzer(agent, chances);
    let context = agents.new_context();
    let mut advisors = Advisors::new(&context);
    let mut verdicts = Vec::new();
    let outcome = supervisor.run(&context.stop, agent.map_or(Some(SEARCH_TIME), time_limit), || {
        for text in &request.boards {
            let board = Position::parse(text, rules)?;
            check_agent(&analyzer, &board)?;
            verdicts.push(Verdict::quick(&analyzer, &board, &mut advisors)?);
        }
        Ok(())
    })?;
    match outcome {
        Err(error) if !context.stop.is_requested() => Err(error),
        Err(_) if verdicts.is_empty() => Err(too_slow()),
        _ => Ok(verdicts),
    }
}

fn check_agent(analyzer: &Analyzer, board: &Position) -> Result<()> {
    let Some(agent) = analyzer.chosen_agent() else { return Ok(()) };
    offered(agent, &Setup::starting_from(*board, 0))?;
    // The agent's own refusal advises options that the page does not have.
    if analyzer.coverage(board)?.is_some_and(|table_for| table_for(board).is_err()) {
        refuse!("no endgame table fits this board; choose another agent");
    }
    Ok(())
}
