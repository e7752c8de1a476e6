//! A tuning in a folder.
//!
//! The results of the rounds decide all else, so a tuning is resumed by starting again, and taking each round from
//! the folder where that has it. A round that is lost or damaged is simply played again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use arena2048_core::text::printable;
use arena2048_core::{Error, Result, message, refuse, setting};
use arena2048_storage::{Lock, hash_bytes, shown, unwritten, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::folder::{RESULT, ROUNDS, STARTS, TUNING};
use crate::harness::{Event, Harness};
use crate::store::{claim_folder, lock, read_json, read_starts, write_json};
use crate::tune::result::{Gain, Step, Tuned};
use crate::tune::settings::{FORMAT, Settings};

/// Some candidates that played the same games, and what the search made of that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// Its number, from 0.
    pub round: usize,
    /// The games of each candidate.
    pub games: u64,
    /// Each candidate's values, in the order of the keys.
    pub candidates: Vec<Vec<f64>>,
    /// Each candidate's mean of the metric.
    pub results: Vec<f64>,
    /// The games that they failed.
    pub failed: u64,
    #[serde(flatten)]
    pub step: Step,
}

/// A line of the file of rounds.
#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    round: Round,
    check: String,
}

impl Round {
    fn check(&self) -> String {
        hash_bytes(&serde_json::to_vec(self).expect("a round is plain data"))[..16].into()
    }
}

/// What a folder has of a tuning. Reading never changes it.
pub struct StoredTuning {
    folder: PathBuf,
    pub(super) settings: Settings,
    /// Those that are sound, by their numbers.
    pub(super) rounds: BTreeMap<usize, Round>,
}

impl StoredTuning {
    /// Reads the settings and the sound rounds. It tells the harness of any others.
    pub fn open(folder: &Path, harness: &Harness) -> Result<Self> {
        let settings = read_settings(folder)?;
        let path = folder.join(ROUNDS);
        let text = if path.exists() { read_json(&path)? } else { Vec::new() };
        let mut rounds = BTreeMap::new();
        let mut damaged = Vec::new();
        let lines =
            text.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
        for (line, number) in lines {
            let has_keys = |round: &Round| round.step.keys.len() == settings.ranges.len();
            match serde_json::from_slice(line) {
                Ok(Line { round, check }) if check == round.check() && has_keys(&round) => {
                    _ = rounds.insert(round.round, round)
                }
                _ => damaged.push(number),
            }
        }
        if let [first, others @ ..] = &damaged[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let notice = format!(
                "{} is damaged in line {first}{others}; its {} sound rounds are kept",
                shown(&path),
                rounds.len()
            );
            harness.report(Event::Notice(&notice));
        }
        Ok(Self { folder: folder.into(), settings, rounds })
    }

    /// What it has found so far.
    pub fn tuned(&self, harness: &Harness) -> Result<Tuned> {
        let mut tuned = Tuned::of(&self.settings, self.rounds.values())?;
        let path = self.folder.join(RESULT);
        if path.exists() {
            #[derive(Deserialize)]
            struct Finished {
                gain: Option<Gain>,
            }
            match serde_json::from_slice(&read_json(&path)?) {
                Ok(Finished { gain }) => (tuned.gain, tuned.is_finished) = (gain, true),
                Err(_) => {
                    harness.report(Event::Notice(&format!("{} is damaged; resume the tuning", shown(&path))))
                }
            }
        }
        Ok(tuned)
    }
}

fn read_settings(folder: &Path) -> Result<Settings> {
    let path = folder.join(TUNING);
    let damaged = |cause: &dyn ToString| {
        let advice = message!("restore it, or tune again into another {}", setting("out"));
        Error::input(printable(&cause.to_string())).at(shown(&path)).advise(advice)
    };
    let json = read_json(&path)?;
    match serde_json::from_slice::<Value>(&json).map_err(|error| damaged(&error))?["format"].as_u64() {
        Some(FORMAT) => {}
        Some(newer @ FORMAT..) => {
            refuse!("{} has format {newer} and this release reads {FORMAT}; update arena2048", shown(&path))
        }
        _ => return Err(damaged(&"it has no valid `format`")),
    }
    let mut settings: Settings = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
    let plan = &mut settings.run.plan;
    if let Some(starts) = &mut plan.starts {
        *starts = read_starts(&folder.join(STARTS), starts, &plan.setup)?;
    }
    settings.check().map_err(|error| damaged(&error))?;
    Ok(settings)
}

/// Writes a tuning. It holds the lock of the folder.
pub struct TuningWriter {
    stored: StoredTuning,
    _lock: Lock,
}

impl TuningWriter {
    /// Starts a tuning in a new or empty folder.
    pub fn create(folder: &Path, settings: &Settings) -> Result<Self> {
        let writer = Self::new(folder, settings, BTreeMap::new(), claim_folder(folder)?);
        if let Some(starts) = &settings.run.plan.starts {
            write_atomically(&folder.join(STARTS), |output| starts.boards().write(output))?;
        }
        write_json(&folder.join(TUNING), settings)?;
        Ok(writer)
    }

    /// Goes on with a tuning. Nothing in its folder changes before [`begin`](Self::begin).
    pub fn resume(stored: StoredTuning, settings: &Settings) -> Result<Self> {
        let folder = &stored.folder;
        if let Some(difference) = settings.difference(&stored.settings) {
            let advice = message!(
                "use its settings, of which only {} and {} may change",
                setting("games"),
                setting("held_out")
            );
            return Err(Error::input(format!("cannot resume {}: {difference}", shown(folder))).advise(advice));
        }
        let played: u64 = stored.rounds.values().map(|round| round.games * round.results.len() as u64).sum();
        if settings.run.plan.games < played {
            refuse!(message!("{} already has {} games; raise {}", shown(folder), played, setting("games")));
        }
        Ok(Self::new(folder, settings, stored.rounds, lock(folder)?))
    }

    fn new(folder: &Path, settings: &Settings, rounds: BTreeMap<usize, Round>, lock: Lock) -> Self {
        Self {
            stored: StoredTuning { folder: folder.into(), settings: settings.clone(), rounds },
            _lock: lock,
        }
    }

    /// Stores the settings, and marks the tuning as unfinished.
    pub fn begin(&self) -> Result<()> {
        let result = self.stored.folder.join(RESULT);
        if result.exists() {
            fs::remove_file(&result).map_err(|error| unwritten(&result, error))?;
        }
        write_json(&self.stored.folder.join(TUNING), &self.stored.settings)
    }

    pub fn round(&self, number: usize) -> Option<&Round> {
        self.stored.rounds.get(&number)
    }

    /// Stores a round. The file is replaced in one step, so a kill tears no line.
    pub fn put(&mut self, round: &Round) -> Result<()> {
        if self.stored.rounds.insert(round.round, round.clone()).as_ref() == Some(round) {
            return Ok(());
        }
        self.write_rounds()
    }

    fn write_rounds(&self) -> Result<()> {
        write_atomically(&self.stored.folder.join(ROUNDS), |output| {
            self.stored.rounds.values().try_for_each(|round| {
                serde_json::to_writer(&mut *output, &Line { round: round.clone(), check: round.check() })?;
                output.write_all(b"\n")
            })
        })
    }

    pub fn finish(self, tuned: &Tuned) -> Result<()> {
        self.write_rounds()?;
        write_json(&self.stored.folder.join(RESULT), tuned)
    }
}
