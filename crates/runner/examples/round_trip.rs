//! The least that any referee could do: writes one line to a bot and reads one back, over and over.
//! `round_trip COUNT PROGRAM [ARGUMENT]...`

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

const REQUEST: &[u8] = br#"{"game":10,"turn":120,"board":[[2,0,0,0],[4,8,2,0],[16,32,8,4],[128,64,16,2]],"score":1200,"legal":["up","right","down","left"],"bot_seed":1234567890}
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [count, program, arguments @ ..] = &arguments[..] else {
        return Err("usage: round_trip COUNT PROGRAM...".into());
    };
    let count: u32 = count.parse()?;
    let start = Instant::now();
    let mut bot =
        Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut stdin, stdout) = bot.stdin.take().zip(bot.stdout.take()).ok_or("no pipes")?;
    let mut stdout = BufReader::new(stdout);
    let mut answer = String::new();
    for _ in 0..count {
        answer.clear();
        stdin.write_all(REQUEST)?;
        stdout.read_line(&mut answer)?;
        assert_eq!(answer.trim(), "down");
    }
    println!(r#"{{"moves_per_second":{}}}"#, f64::from(count) / start.elapsed().as_secs_f64());
    drop(stdin);
    Ok(bot.wait().map(drop)?)
}
