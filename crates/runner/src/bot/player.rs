use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::catalog::BOT_NAME;
use arena2048_agents::{AgentFactory, Failure, Fault, Identity, MoveValues, NoMove, Player};
use arena2048_core::text::Message;
use arena2048_core::{Error, Move, Result, Stop, Turn, message, setting};
use arena2048_formats::decode_line;
use arena2048_stats::Usage;

use super::capacity::check_spare_tasks;
use super::command;
use super::log::Log;
use super::process::Process;
use super::protocol::{read_answer, write_request};
use crate::harness::{BotLimits, Harness};

/// If the system has no room for more processes and threads, a bot that holds this many is itself the cause.
const TASKS_TO_BLAME: usize = 64;

/// Prepares a bot, and makes sure that its command can start.
pub fn factory(label: &str, command: &str, harness: &Harness) -> Result<AgentFactory> {
    let words: Arc<[String]> = command::split(command)?.into();
    match Process::start(&words, None, None) {
        Ok(process) => drop(process),
        Err(NoMove::Failed(failure)) => return Err(Error::input(failure.detail)),
        Err(NoMove::Aborted(error)) => return Err(error),
    }
    let log = Arc::new(Log::new(label, harness.out.as_deref()));
    let limits = harness.bot_limits;
    let mut factory = AgentFactory::of_player(move |context| Bot {
        words: words.clone(),
        log: log.clone(),
        limits,
        stop: context.stop.clone(),
        process: None,
        request: String::new(),
        seed: 0,
        clock: Duration::ZERO,
        has_answered: false,
        values: [None; 4],
        usage: Usage::default(),
    });
    factory.gives_values = true;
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
    limits: BotLimits,
    stop: Stop,
    /// Started at the first turn, and again after every failure.
    process: Option<Process>,
    request: String,
    seed: u32,
    /// The time that it has taken in this game.
    clock: Duration,
    /// Whether any of its processes has.
    has_answered: bool,
    values: MoveValues,
    usage: Usage,
}

impl Bot {
    fn ask(&mut self, turn: &mut Turn) -> Result<Move, NoMove> {
        if turn.number() == 0 {
            self.seed = turn.stream().word();
            self.clock = Duration::ZERO;
        }
        let time_left = self.limits.per_game.map(|time| time.saturating_sub(self.clock));
        write_request(&mut self.request, turn, self.seed, time_left).expect("a String takes any text");
        // A process's first answer includes its start, which is no part of a move.
        let to_start = if self.process.is_some() { Duration::ZERO } else { self.limits.to_start };
        let process = match &mut self.process {
            Some(process) => process,
            absent => absent.insert(Process::start(&self.words, Some(self.log.clone()), self.limits.memory)?),
        };
        let before = process.clock();
        let timeout = time_left.unwrap_or(Duration::MAX).min(self.limits.per_move);
        let answer = process.exchange(self.request.as_bytes(), before + to_start + timeout, &self.stop)?;
        let answer = answer.map(|line| read_answer(decode_line(line).trim(), turn));
        // The process's clock goes back when it turns out that earlier moves had waited for a CPU.
        self.clock = (self.clock + process.clock()).saturating_sub(before + to_start);
        if to_start.is_zero() {
            self.usage.slowest_move =
                self.usage.slowest_move.max(Some(process.clock().saturating_sub(before)));
        }
        let Some(answer) = answer else {
            // A bot that has answered before does flush.
            let is_slow = self.has_answered || process.is_busy();
            return Err(
                Failure { fault: Fault::Timeout, detail: self.why_late(timeout, to_start, is_slow) }.into()
            );
        };
        self.has_answered = true;
        match answer {
            Ok(decision) if turn.legal().contains(decision.choice) => {
                self.values = decision.values;
                Ok(decision.choice)
            }
            Ok(decision) => Err(Failure::illegal_move(decision.choice, turn).into()),
            Err(error) => {
                let detail = message!("its answer {}; print all else to stderr", error);
                Err(Failure { fault: Fault::IllegalMove, detail }.into())
            }
        }
    }

    fn why_late(&self, timeout: Duration, to_start: Duration, is_slow: bool) -> Message {
        let late = format!("no answer within {} ms", (timeout + to_start).as_millis());
        match self.limits.per_game.filter(|_| timeout < self.limits.per_move) {
            _ if !is_slow => message!("{}; end each answer with a newline and flush stdout", late),
            Some(time) => message!(
                "it was too slow for {}; it is told what is left as time_left_ms",
                setting("game_time").to(time.as_millis())
            ),
            None => {
                let limit = setting(if to_start.is_zero() { "move_timeout" } else { "start_timeout" });
                message!("{}: it is too slow, or stuck; make it faster, or raise {}", late, limit)
            }
        }
    }

    /// Ends the process after a failure, so that nothing that it says later is taken for an answer.
    fn kill(&mut self, mut cause: NoMove) -> NoMove {
        if let (Some(process), NoMove::Failed(_)) = (&mut self.process, &cause) {
            self.usage.add(process.take_usage());
            process.wait_if_signalled(&self.stop);
            if process.tasks() < TASKS_TO_BLAME {
                // This is checked while the bot's own processes still count.
                cause = check_spare_tasks().err().unwrap_or(cause);
            }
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

    fn last_values(&self) -> MoveValues {
        self.values
    }

    fn take_usage(&mut self) -> Usage {
        self.usage.add(self.process.as_mut().map(Process::take_usage).unwrap_or_default());
        std::mem::take(&mut self.usage)
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.close(&self.stop);
        }
    }
}
