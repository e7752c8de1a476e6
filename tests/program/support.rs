use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A scratch folder to run the program in.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        let_children_hear_signals();
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds a copy of a folder in `fixtures`.
    pub fn with_fixtures(folder: &str) -> Self {
        let sandbox = Self::new();
        copy_folder(&Path::new(ROOT).join("fixtures").join(folder), sandbox.0.path());
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} has no {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    pub fn lines(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }

    /// The program with a shell-like line of arguments, which may start with `VARIABLE=value`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arena2048"));
        let mut words = shlex::split(line).unwrap().into_iter().peekable();
        command.env("ARENA2048_CACHE", self.path("cache")).env_remove("ARENA2048_BACKEND");
        while let Some(variable) = words.next_if(|word| word.starts_with("ARENA2048_")) {
            command.envs(variable.split_once('='));
        }
        command.args(words).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        command.write_stdin(input.as_ref()).output().unwrap().into()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {ran:?}");
        ran.stdout
    }

    pub fn json(&self, line: &str) -> Value {
        without_timing(serde_json::from_str(&self.ok(&format!("{line} --format json"))).unwrap())
    }

    pub fn fails(&self, line: &str, status: i32, complaint: &str) -> Ran {
        let ran = self.run(line);
        assert!(ran.status == Some(status) && ran.stderr.contains(complaint), "{line}: {ran:?}");
        ran
    }

    /// Starts the program from a shell that first runs `prelude`, such as `ulimit -n 64`.
    #[cfg(unix)]
    pub fn spawn_after(&self, prelude: &str, line: &str) -> Child {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{prelude} && exec \"$0\" {line}"), env!("CARGO_BIN_EXE_arena2048")]);
        shell.env("ARENA2048_CACHE", self.path("cache")).current_dir(self.0.path());
        shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// A limit on the size of files fails a write part of the way through, as a full disk does.
    #[cfg(unix)]
    pub fn fails_on_a_full_disk(&self, line: &str, complaint: &str) {
        let ran = finish(self.spawn_after("ulimit -f 20", line));
        assert!(ran.status == Some(1) && ran.stderr.contains(complaint), "{line}: {ran:?}");
    }

    /// Wrong input gets exit status 2 and one line.
    pub fn refuses(&self, line: &str, complaint: &str) {
        let ran = self.fails(line, 2, complaint);
        assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""), "{line}: {ran:?}");
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// Tests in a background job, or under `nohup`, would pass their ignored signals on to the program. A
/// handler is not passed on, so one that acts as the default does puts the default back for children.
#[cfg(unix)]
fn let_children_hear_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};

    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGINT, SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))
                .unwrap();
        }
    });
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().flatten() {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// `arena2048 serve` on a free port, until this is dropped.
pub struct Server {
    pub process: Child,
    pub host: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        let mut process = sandbox.spawn("serve --port 0");
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let host = address.trim().strip_prefix("http://").unwrap().trim_end_matches('/').into();
        Self { process, host }
    }

    /// Sends a call with these headers, and leaves the connection open.
    pub fn send(&self, call: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("POST /api/{call} HTTP/1.1\r\n{headers}\r\nConnection: close");
        // The server may refuse a request, and close, before all of it is written.
        let _ = write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream
    }

    /// The status and the body of the response to a call with these headers.
    pub fn post_with(&self, call: &str, headers: &str, body: &str) -> (u16, String) {
        let mut response = String::new();
        let _ = self.send(call, headers, body).read_to_string(&mut response);
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    pub fn post(&self, call: &str, body: &str) -> (u16, String) {
        self.post_with(call, &format!("Host: {}", self.host), body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn without_timing(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(key, _)| key != "timing")
            .map(|(key, value)| (key, without_timing(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_timing).collect(),
        value => value,
    }
}

/// The limit only keeps a broken build from hanging.
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn signal(name: &str, process: impl ToString) -> bool {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill -{name} {}", process.to_string())]).stderr(Stdio::null());
    kill.status().unwrap().success()
}
