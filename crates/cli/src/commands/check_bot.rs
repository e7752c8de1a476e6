use arena2048_core::{Error, Result};
use arena2048_runner::Harness;
use arena2048_runner::bot::{self, Check};
use clap::Args;

use crate::arguments::{BotFlags, GameFlags};
use crate::output::FormatFlag;

/// Try an outside bot on a few boards, and explain what it gets wrong
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 check-bot \"python3 bot.py\"
  arena2048 check-bot \"node bot.js\" --size 3x3 --move-timeout 500")]
pub struct CheckBot {
    /// The bot's command line
    #[arg(required = true)]
    command: Vec<String>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    bot: BotFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl CheckBot {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        self.bot.limits().apply(&mut harness, None)?;
        let command = match &self.command[..] {
            [whole] => whole.clone(),
            words => shlex::try_join(words.iter().map(String::as_str)).map_err(Error::input)?,
        };
        let checks = bot::check(&command, &self.game.request().resolve(None)?, &harness)?;
        let passed = checks.iter().all(|check| check.passed);
        let line = |Check { check, problem, warning, .. }: &Check| match (problem, warning) {
            (None, None) => format!("ok      {check}\n"),
            (None, Some(warning)) => format!("WARNING {check}\n        {warning}\n"),
            (Some(problem), _) => {
                format!("FAILED  {check}\n        {}\n", problem.replace('\n', "\n        "))
            }
        };
        self.format.print(&serde_json::json!({ "passed": passed, "checks": checks }), || {
            checks.iter().map(line).collect()
        })?;
        if passed {
            Ok(())
        } else {
            Err(Error::failed("the bot would fail games; mend what is marked FAILED"))
        }
    }
}
