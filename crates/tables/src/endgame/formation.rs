//! Where the large tiles may be.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use arena2048_core::text::{counted, quoted};
use arena2048_core::{Error, Position, Result, refuse};

use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::symmetry::Symmetry;

/// A formation that has a name.
struct Named {
    name: &'static str,
    /// What players call it, if that differs.
    alias: Option<&'static str>,
    masks: &'static str,
    /// The share of the boards that fit which play can lead to, with the goals 256 and 512.
    shares: [f64; 2],
}

const NAMED: [Named; 5] = [
    Named { name: "block", alias: Some("L3"), masks: "XXX./XXX./..../....", shares: [0.110, 0.087] },
    Named { name: "row", alias: Some("442"), masks: "XXXX/XX../..../....", shares: [0.032, 0.020] },
    Named { name: "five", alias: None, masks: "XXX./XX../..../....", shares: [0.088, 0.074] },
    Named {
        name: "loose-block",
        alias: Some("L3f"),
        masks: "XXX./XXX./..../....+.XX./XXX./X.../....+.XX./XXX./.X../....+.XX./XXX./..X./....+\
                XX../XXX./..X./....+XX../XXX./.X../....+X.X./XXX./.X../....+..X./XXX./XX../....+\
                ..X./XXX./.XX./....+.XX./.XX./XX../....+.XX./.XX./.XX./....+.XX./.XX./X.../X...+\
                .XX./.XX./.X../X...+..../XXX./XXX./....",
        shares: [0.095, 0.079],
    },
    Named {
        name: "t",
        alias: None,
        masks: "XX.X/XX.X/..../....+XX../XX.X/...X/....+XX../XX../...X/...X",
        shares: [0.057, 0.047],
    },
];

const MAX_MASKS: usize = 256;
/// The share rises as the goal falls, up to about this.
const MAX_SHARE: f64 = 0.125;

/// One or more masks with the same number of large tiles. It reads from names and masks
/// joined by `+`, and prints as its masks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formation(Vec<Mask>);

impl Formation {
    /// What a user may write.
    pub const CHOICES: &str =
        "block (L3), row (442), five, loose-block (L3f), t, or masks such as XXX./XXX./XX../....";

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
        Symmetry::all().map(|symmetry| self.turned(symmetry)).min().expect("there are eight")
    }

    /// With its masks in order.
    pub(crate) fn turned(&self, symmetry: Symmetry) -> Self {
        let mut masks: Vec<Mask> = self.0.iter().map(|mask| mask.turned(symmetry)).collect();
        masks.sort();
        Self(masks)
    }

    /// Its name, if it has the masks of one in their usual orientation.
    pub(crate) fn known_name(&self) -> Option<&'static str> {
        self.named().map(|named| named.name)
    }

    /// About the share of its boards that play can lead to, if that has been measured.
    pub(crate) fn known_share(&self, goal: Goal) -> Option<f64> {
        let [at_256, at_512] = self.named()?.shares;
        Some((at_256 * (at_512 / at_256).powi(i32::from(goal.code()) - 8)).min(MAX_SHARE))
    }

    fn named(&self) -> Option<&'static Named> {
        static FORMATIONS: LazyLock<[Formation; NAMED.len()]> =
            LazyLock::new(|| NAMED.map(|named| named.masks.parse().expect("they are well formed")));
        let has_same_masks =
            |other: &Self| other.0.len() == self.0.len() && other.0.iter().all(|mask| self.0.contains(mask));
        FORMATIONS.iter().position(has_same_masks).map(|index| &NAMED[index])
    }

    /// Its name if it has one, and else its masks.
    pub fn name(&self) -> String {
        self.known_name().map_or_else(|| self.to_string(), String::from)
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
        let parts = text.split('+').map(masks_of).collect::<Result<Vec<_>>>()?;
        for part in parts.into_iter().flat_map(|masks| masks.split('+')) {
            let mask: Mask = part.parse()?;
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

/// The masks that a name stands for. Any text with rows stands for itself.
fn masks_of(text: &str) -> Result<&str> {
    let is_meant = |name: &str| name.eq_ignore_ascii_case(text.trim());
    match NAMED.iter().find(|named| is_meant(named.name) || named.alias.is_some_and(is_meant)) {
        Some(named) => Ok(named.masks),
        None if text.contains('/') => Ok(text),
        None => refuse!("there is no formation {}; use {}", quoted(text.trim()), Formation::CHOICES),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_its_own_standard_form() {
        for named in NAMED {
            let formation: Formation = named.alias.unwrap_or(named.name).to_uppercase().parse().unwrap();
            assert_eq!(formation.standard().name(), named.name);
        }
        assert_eq!("l3f".parse::<Formation>().unwrap().masks().len(), 14);
    }
}
