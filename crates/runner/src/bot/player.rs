use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena2048_agents::catalog::BOT_NAME;
use arena2048_agents::{AgentFactory, Failure, Fault, Identity, NoMove, Player};
use arena2048_core::{Board, Error, Move, Result, Stop, Turn, message};
use arena2048_formats::decode_line;

use super::capacity::check_spare_tasks;
use super::command;
use super::log::Log;
use super::process::Process;
use crate::harness::{BotTimeouts, Harness};

/// Prepares a bot, and makes sure that its command can start.
pub fn factory(label: &str, command: &str, harness: &Harness) -> Result<AgentFactory> {
    let words: Arc<[String]> = command::split(command)?.into();
    match Process::start(&words, None) {
        Ok(process) => drop(process),
        Err(NoMove::Failed(failure)) => return Err(Error::input(failure.detail)),
        Err(NoMove::Aborted(error)) => return Err(error),
    }
    let log = Arc::new(Log::new(label, harness.out.as_deref()));
    let timeouts = harness.bot_timeouts;
    let mut factory = AgentFactory::of_player(move |context| Bot {
        words: words.clone(),
        log: log.clone(),
        timeouts,
        stop: context.stop.clone(),
        process: None,
        request: String::new(),
        seed: 0,
        slowest_move: None,
    });
    factory.identity = identity(command);
    Ok(factory)
}

/// What a stored run records of a bot.
pub fn identity(command: &str) -> Identity {
    Identity {
        name: BOT_NAME.into(),
        options: [("command".into(), command.into())].into(),
        programs: command::program_hashes(command),
        ..Identity::default()
    }
}

struct Bot {
    words: Arc<[String]>,
    log: Arc<Log>,
    timeouts: BotTimeouts,
    stop: Stop,
    /// Started at the first turn, and again after every failure.
    process: Option<Process>,
    request: String,
    seed: u32,
    slowest_move: Option<Duration>,
}

impl Bot {
    /// Written by hand, since this is most of the referee's own time for a move.
    fn write_request(&mut self, turn: &Turn) -> std::fmt::Result {
        let text = &mut self.request;
        let columns = turn.board().size().columns();
        text.clear();
        write!(text, r#"{{"game":{},"turn":{},"board":[["#, turn.game(), turn.number())?;
        for (cell, tile) in turn.board().tiles().enumerate() {
            if cell > 0 {
                text.push_str(if cell % columns == 0 { "],[" } else { "," });
            }
            text.push_str(itoa::Buffer::new().format(tile));
        }
        write!(text, r#"]],"score":{},"legal":["#, turn.score())?;
        for (index, direction) in turn.legal().iter().enumerate() {
            text.extend([if index == 0 { "\"" } else { ",\"" }, direction.name(), "\""]);
        }
        write!(text, r#"],"bot_seed":{}"#, self.seed)?;
        if !turn.chances().is_usual() {
            write!(text, r#","rare_chance":{:?}"#, turn.chances().probabilities()[1])?;
        }
        writeln!(text, "}}")
    }

    fn ask(&mut self, turn: &mut Turn) -> Result<Move, NoMove> {
        if turn.number() == 0 {
            self.seed = turn.stream().word();
        }
        self.write_request(turn).expect("a String takes any text");
        let mut timeout = self.timeouts.per_move;
        // A process's first answer includes its start, which is no part of a move.
        let start = self.process.is_some().then(Instant::now);
        let process = match &mut self.process {
            Some(process) => process,
            absent => {
                timeout += self.timeouts.to_start;
                absent.insert(Process::start(&self.words, Some(self.log.clone()))?)
            }
        };
        let answer = process.exchange(self.request.as_bytes(), timeout, &self.stop);
        self.slowest_move = self.slowest_move.max(start.map(|start| start.elapsed()));
        match decode_line(answer?).trim().parse() {
            Ok(choice) if turn.legal().contains(choice) => Ok(choice),
            Ok(choice) => Err(Failure::illegal_move(choice, turn).into()),
            Err(error) => {
                let detail = message!("its answer {}; print all else to stderr", error);
                Err(Failure { fault: Fault::IllegalMove, detail }.into())
            }
        }
    }

    /// Ends the process after a failure, so that nothing that it says later is taken for an answer.
    fn kill(&mut self, mut cause: NoMove) -> NoMove {
        if let (Some(process), NoMove::Failed(_)) = (&mut self.process, &cause) {
            process.wait_if_signalled(&self.stop);
            // This is checked while the bot's own processes still count.
            cause = check_spare_tasks().err().unwrap_or(cause);
        }
        let last_lines = self.process.take().map(Process::kill).unwrap_or_default();
        if let NoMove::Failed(Failure { detail, .. }) = &mut cause
            && !last_lines.is_empty()
        {
            *detail =
                message!("{}\nits last lines on stderr:\n    {}", detail.clone(), last_lines.join("\n    "));
        }
        cause
    }
}

impl Player for Bot {
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        for turn in turns {
            moves.push(self.ask(turn).map_err(|cause| self.kill(cause))?);
        }
        Ok(())
    }

    fn take_slowest_move(&mut self) -> Option<Duration> {
        self.slowest_move.take()
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.close(&self.stop);
        }
    }
}
