use std::io::{self, Write};
use std::path::{Path, PathBuf};

use arena2048_core::{Result, message, refuse, setting, switch};
use arena2048_formats::curve::{CurvePoint, Milestones, write_curve};
use arena2048_ntuple::MAX_FILE_BYTES;
use arena2048_search::selective::Calibration;
use arena2048_storage::{Lock, check_writable, read_limited, shown, unwritten, write_atomically};

use crate::progress::Progress;
use crate::trainer::{Trainer, check_checkpoint_start, trained_on};

/// Draws a learning curve as SVG, with the [hazards](crate::TestGames::hazards) of the last test games.
pub type Plot = fn(&[CurvePoint], &Milestones, &[[u64; 3]]) -> String;

/// The files of one training. No other training may write them while this lives.
pub struct TrainingFiles {
    weights: PathBuf,
    checkpoint: PathBuf,
    curve: PathBuf,
    plot: PathBuf,
    hazards: PathBuf,
    _lock: Lock,
}

impl TrainingFiles {
    /// Claims a weight file and the files beside it.
    pub fn claim(weights: &Path) -> Result<Self> {
        let with_ending = |ending: &str| {
            let mut name = weights.as_os_str().to_owned();
            name.push(ending);
            let path = PathBuf::from(name);
            check_writable(&path).map(|()| path)
        };
        Ok(Self {
            weights: with_ending("")?,
            checkpoint: with_ending(".checkpoint")?,
            curve: with_ending(".csv")?,
            plot: with_ending(".svg")?,
            hazards: with_ending(".hazard.csv")?,
            _lock: lock(&with_ending(".lock")?, weights)?,
        })
    }

    /// The trainer in the checkpoint, if there is one.
    pub(crate) fn read_checkpoint(&self) -> Result<Option<Trainer>> {
        let checkpoint = shown(&self.checkpoint);
        if !self.checkpoint.exists() {
            if self.weights.exists() {
                refuse!(message!(
                    "{} is missing, and weights alone cannot be resumed; choose another {}",
                    checkpoint,
                    setting("out")
                ));
            }
            return Ok(None);
        }
        let bytes = read_limited(&self.checkpoint, MAX_FILE_BYTES, check_checkpoint_start)?;
        let trainer = Trainer::resume(&bytes).map_err(|error| error.at(&checkpoint))?;
        if self.weights.exists() {
            // A kill between the two files leaves the weights of an earlier save, which are ours too.
            let totals = trained_on(&read_limited(&self.weights, MAX_FILE_BYTES, |_| Ok(()))?);
            if !totals.is_some_and(|totals| trainer.progress().has_passed_through(totals)) {
                let weights = shown(&self.weights);
                refuse!(
                    "{weights} is not from the training in {checkpoint}, which would replace it; move it away"
                );
            }
        }
        Ok(Some(trainer))
    }

    pub(crate) fn check_unused(&self) -> Result<()> {
        match [&self.weights, &self.checkpoint, &self.curve, &self.plot, &self.hazards]
            .into_iter()
            .find(|path| path.exists())
        {
            Some(taken) if !self.checkpoint.exists() => {
                refuse!(message!("{} exists; choose another {}", shown(taken), setting("out")))
            }
            Some(taken) => refuse!(message!(
                "{} exists; choose another {}, or add {} to go on from its checkpoint",
                shown(taken),
                setting("out"),
                switch("resume")
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn save(
        &self,
        trainer: &Trainer,
        calibration: Option<&Calibration>,
        plot: Plot,
    ) -> Result<()> {
        let progress = trainer.progress();
        write_atomically(&self.checkpoint, |output| trainer.write_checkpoint(output))?;
        if progress.are_latest_weights_best() || !self.weights.exists() {
            write_atomically(&self.weights, |output| trainer.write_weights(calibration, output))?;
        }
        let (curve, milestones) = (progress.curve(), progress.milestones());
        write_atomically(&self.curve, |output| write_curve(&curve, &milestones, output))?;
        write_atomically(&self.hazards, |output| write_hazards(progress, output))?;
        let hazards = progress.tests.last().map(|test| test.hazards(&milestones)).unwrap_or_default();
        write_atomically(&self.plot, |output| {
            output.write_all(plot(&curve, &milestones, &hazards).as_bytes())
        })
    }
}

fn write_hazards(progress: &Progress, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "moves,tile_sum,arrived,died,hazard")?;
    for test in &progress.tests {
        for [sum, arrived, died] in test.hazards(&progress.milestones()) {
            let hazard = died as f64 / arrived.max(1) as f64;
            writeln!(output, "{},{sum},{arrived},{died},{hazard:.4}", test.moves)?;
        }
    }
    Ok(())
}

fn lock(path: &Path, weights: &Path) -> Result<Lock> {
    // Ours is always empty, and is removed at the end.
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        refuse!(message!("{} is in the way; choose another {}", shown(path), setting("out")));
    }
    match Lock::try_acquire(path).map_err(|error| unwritten(path, error))? {
        Some(lock) => Ok(lock),
        None => refuse!(message!(
            "another training is writing {}; wait for it, or choose another {}",
            shown(weights),
            setting("out")
        )),
    }
}
