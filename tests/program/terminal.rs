//! The full-screen game, in a real terminal.

use std::process::Command;

use crate::support::*;

struct Tmux(Sandbox);

impl Tmux {
    /// After the program, the shell reports its status and whether the terminal is as it was.
    fn start(arguments: &str, width: u16) -> Self {
        let tmux = Self(Sandbox::new());
        let program = env!("CARGO_BIN_EXE_arena2048");
        let script = format!(
            "before=$(stty -g); sh -c 'echo $$ > pid; exec \"$0\" \"$@\"' '{program}' {arguments}; \
             echo status $?; [ \"$(stty -g)\" = \"$before\" ] && echo restored; sleep 600"
        );
        tmux.run(&[
            "-f",
            "/dev/null",
            "new-session",
            "-d",
            "-x",
            &width.to_string(),
            "-y",
            "24",
            "sh",
            "-c",
            &script,
        ]);
        tmux
    }

    fn run(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-S", "socket"]).args(arguments).current_dir(self.0.path("")).env_remove("NO_COLOR");
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    fn expect(&self, keys: &[&str], text: &str) {
        self.run(&[&["send-keys"], keys].concat());
        wait_until(|| self.run(&["capture-pane", "-p"]).contains(text));
    }

    fn expect_exit(&self, keys: &[&str], status: u8) {
        self.expect(keys, &format!("status {status}\nrestored"));
        assert_eq!(self.run(&["display", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_game_is_played_hinted_undone_finished_and_saved() {
    let tmux = Tmux::start("play --size 2x3 --save game", 80);
    tmux.expect(&[], "move 0");
    assert!(tmux.run(&["capture-pane", "-p", "-e"]).contains("\u{1b}[48;5;"));
    tmux.expect(&["Left", "Right"], "move 2");
    tmux.expect(&["BSpace"], "move 1");
    tmux.expect(&["h"], "best");
    tmux.expect(&["+", "+", "Space"], "Game over.");
    tmux.expect(&[], "expectimax");
    tmux.expect_exit(&["Escape"], 0);
    tmux.expect(&[], &format!("Your score is {}", tmux.0.json("replay game")["score"]));
}

#[test]
#[ignore = "needs tmux"]
fn a_small_window_gets_a_message_and_every_way_out_restores_the_terminal() {
    let tmux = Tmux::start("play", 40);
    tmux.expect(&[], "too small");
    tmux.expect_exit(&["C-c"], 130);

    let tmux = Tmux::start("play --size 8x8 --rules 6561", 80);
    tmux.expect(&[], "Score 0");
    signal("TERM", tmux.0.read("pid").trim());
    tmux.expect_exit(&[], 130);
}
