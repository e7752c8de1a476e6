use arena2048_agents::catalog::AGENTS;
use arena2048_core::Result;
use clap::Args;
use clap_complete::Shell;

use crate::console;
use crate::output::FormatFlag;

/// List every agent with its options and their defaults
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 agents
  arena2048 agents --format json")]
pub struct Agents {
    #[command(flatten)]
    format: FormatFlag,
}

impl Agents {
    pub fn execute(self) -> Result<()> {
        self.format.print(&serde_json::json!({ "agents": AGENTS }), || arena2048_report::agents(AGENTS))
    }
}

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 completions bash > ~/.local/share/bash-completion/completions/arena2048
  arena2048 completions fish > ~/.config/fish/completions/arena2048.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "arena2048", &mut script);
        console::print(&String::from_utf8_lossy(&script))
    }
}
