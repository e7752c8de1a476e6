use std::path::{Path, PathBuf};

use arena2048_core::{Result, refuse};
use arena2048_formats::curve::{MAX_BYTES, read_curve};
use arena2048_storage::{check_writable, read_limited, read_start, shown, write_atomically};
use clap::Args;

use crate::output::FormatFlag;

/// More lines than this cannot be told apart.
const MAX_TRAININGS: usize = 100;

/// Draw the learning curves of several trainings in one picture
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 plot small.weights large.weights --out curves.svg")]
pub struct Plot {
    /// Each training's weight file, or the FILE.csv beside it
    #[arg(value_name = "FILE", required = true)]
    trainings: Vec<PathBuf>,
    /// The picture to write
    #[arg(long, value_name = "FILE.svg")]
    out: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
}

impl Plot {
    pub fn execute(self) -> Result<()> {
        if self.trainings.len() > MAX_TRAININGS {
            refuse!("there are {} trainings; give at most {MAX_TRAININGS}", self.trainings.len());
        }
        check_writable(&self.out)?;
        if self.out.exists() && !read_start(&self.out)?.starts_with(br#"<svg class="curves""#) {
            refuse!("{} exists and is no earlier plot; choose another --out", shown(&self.out));
        }
        let named_curve = |path: &PathBuf| {
            let mut curve = path.clone().into_os_string();
            if !is_csv(path) {
                curve.push(".csv");
            }
            let curve = PathBuf::from(curve);
            let points = read_curve(&read_limited(&curve, MAX_BYTES, |_| Ok(()))?)
                .map_err(|error| error.at(shown(&curve)))?;
            Ok((curve.with_extension("").to_string_lossy().into_owned(), points))
        };
        let curves = self.trainings.iter().map(named_curve).collect::<Result<Vec<_>>>()?;
        let picture = arena2048_report::learning_curves(&curves);
        write_atomically(&self.out, |output| output.write_all(picture.as_bytes()))?;
        self.format.print(&serde_json::json!({ "plot": self.out.to_string_lossy() }), || {
            format!("Wrote {}\n", shown(&self.out))
        })
    }
}

fn is_csv(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}
