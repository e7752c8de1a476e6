//! Where the large tiles may be.

use std::fmt;
use std::str::FromStr;

use arena2048_core::text::counted;
use arena2048_core::{Error, Position, Result, refuse};

use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::symmetry::Symmetry;

/// The formations that have names.
const NAMED: [(&str, &str); 2] = [("block", "XXX./XXX./..../...."), ("row", "XXXX/XX../..../....")];

const MAX_MASKS: usize = 256;

/// One or more masks with the same number of large tiles. It reads from `block`, `row`, or masks
/// joined by `+`, and prints as its masks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formation(Vec<Mask>);

impl Formation {
    pub(crate) fn of(mask: Mask) -> Self {
        Self(vec![mask])
    }

    pub(crate) fn masks(&self) -> &[Mask] {
        &self.0
    }

    /// The number of cells that hold no large tile.
    pub fn free_cells(&self) -> usize {
        16 - self.0[0].large_tiles()
    }

    /// Whether the large tiles of a 4x4 board cover one of the masks, in any orientation.
    pub fn fits(&self, board: &Position, goal: Goal) -> bool {
        let mask = MaskedBoard::new(board, goal).mask();
        Symmetry::all().any(|symmetry| self.0.contains(&mask.turned(symmetry)))
    }

    /// The same formation with its large tiles towards the top left, and its masks in order. All the
    /// ways to write a formation share this form, and so share one table.
    pub fn standard(&self) -> Self {
        let turned = |symmetry| {
            let mut masks: Vec<Mask> = self.0.iter().map(|mask| mask.turned(symmetry)).collect();
            masks.sort();
            Self(masks)
        };
        Symmetry::all().map(turned).min().expect("there are eight")
    }

    /// Its name if it has one, and else its masks.
    pub fn name(&self) -> String {
        let masks = self.to_string();
        NAMED.iter().find(|(_, named)| *named == masks).map_or(masks, |(name, _)| name.to_string())
    }

    /// Whether it is `block` or `row`, as those are written.
    pub(crate) fn has_name(&self) -> bool {
        self.name() != self.to_string()
    }
}

impl fmt::Display for Formation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Mask::to_string).collect::<Vec<_>>().join("+"))
    }
}

impl FromStr for Formation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut masks: Vec<Mask> = Vec::new();
        for part in text.split('+') {
            let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(part.trim()));
            let mask: Mask = named.map_or(part, |(_, mask)| mask).parse()?;
            if let Some(first) = masks.first().filter(|first| first.large_tiles() != mask.large_tiles()) {
                refuse!(
                    "the mask {first} has {} and {mask} has {}; large tiles never merge, so give all masks \
                     the same number",
                    counted(first.large_tiles(), "large tile"),
                    mask.large_tiles()
                );
            }
            if !masks.contains(&mask) {
                masks.push(mask);
            }
            if masks.len() > MAX_MASKS {
                refuse!("the formation is over the limit of {MAX_MASKS} masks; leave some out");
            }
        }
        Ok(Self(masks))
    }
}
