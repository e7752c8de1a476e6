//! Hints.

use arena2048_agents::recommended::in_plain_words;
use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::{Position, Result, Setup, refuse};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::{Agents, offered};
use crate::supervisor::{SEARCH_TIME, Supervisor, time_limit, too_slow};

#[derive(Deserialize)]
pub struct Question {
    rules: String,
    rare_chance: Option<String>,
    agent: Option<String>,
    board: String,
}

pub fn analyze(question: &Question, agents: &Agents, supervisor: &impl Supervisor) -> Result<Value> {
    let board = Position::parse(&question.board, question.rules.parse()?)?;
    let chances = question.rare_chance.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    let agent = question.agent.as_deref();
    let analyzer = agents.analyzer(agent, chances);
    let context = agents.new_context();
    let outcome = supervisor.run(&context.stop, agent.map_or(Some(SEARCH_TIME), time_limit), || {
        check_agent(&analyzer, &board)?;
        analyzer.analyze(&board, &mut Advisors::new(&context))
    })?;
    match outcome {
        Err(_) if context.stop.is_requested() => Err(too_slow()),
        analysis => {
            let mut answer = json!(analysis?);
            answer["judge"] = in_plain_words(analyzer.agent_for(&board)).into();
            Ok(answer)
        }
    }
}

fn check_agent(analyzer: &Analyzer, board: &Position) -> Result<()> {
    let Some(agent) = analyzer.chosen_agent() else { return Ok(()) };
    offered(agent, &Setup::starting_from(*board, 0))?;
    // The agent's own refusal advises options that the page does not have.
    if analyzer.coverage(board)?.is_some_and(|coverage| coverage.table_for(board).is_err()) {
        refuse!("no endgame table or book fits this board; choose another agent");
    }
    Ok(())
}
