//! All about a network but its weights.

use arena2048_core::text::AsText;
use arena2048_core::{Bitboard, Error, Result, Variant, refuse};
use arena2048_kernels::{Backend, SCATTER_BLOCK, SlotList, Slots, Tuples, ViewTuples, scattered};
use arena2048_storage::available_memory;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::patterns::{Patterns, Symmetries, images};
use crate::stages::Stages;

/// What a network has learned to expect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_reward)]
pub enum Reward {
    /// The points still to come.
    #[default]
    Points,
    /// The moves still to come, where a near or a dangerous one counts for more. A merge earns nothing.
    Survival,
}

fn unknown_reward(name: &str) -> Error {
    Error::input(format!("there is no reward {}; use points or survival", arena2048_core::text::quoted(name)))
}

/// For fields that a file leaves out at their defaults.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Which weights a network has, and what they mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The game that it has learned.
    #[serde(flatten)]
    pub variant: Variant,
    /// Each has a table in each stage.
    #[serde(with = "AsText")]
    pub patterns: Patterns,
    /// Where the tables are read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symmetries: Symmetries,
    /// The stages follow each other.
    #[serde(default, with = "AsText", skip_serializing_if = "is_default")]
    pub stages: Stages,
    /// What the values mean.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reward: Reward,
}

impl Layout {
    /// One stage of the usual game, which is rewarded with points.
    pub fn plain(patterns: Patterns, symmetries: Symmetries) -> Self {
        Self {
            variant: Variant::default(),
            patterns,
            symmetries,
            stages: Stages::default(),
            reward: Reward::Points,
        }
    }

    /// Refuses a board of over 16 cells, and patterns that do not lie on the board.
    pub fn check_cells(&self) -> Result<()> {
        self.patterns.check_on(self.variant.size)
    }

    /// The same for the transposed board. Its weights mean the same.
    pub(crate) fn transposed(&self) -> Self {
        let size = self.variant.size;
        let variant = Variant { size: size.transposed(), ..self.variant };
        Self { variant, patterns: self.patterns.transposed(size), ..self.clone() }
    }

    /// The number of weights in all tables of all stages.
    pub fn weight_count(&self) -> usize {
        self.patterns.weight_count().saturating_mul(self.stages.count())
    }

    /// Whether its weights lie [`scattered`] in memory. Those of the usual plain networks do.
    fn scatters(&self) -> bool {
        self.weight_count().is_multiple_of(SCATTER_BLOCK)
    }

    /// From a weight's place in a file to its slot in memory.
    pub(crate) fn slot_by_place(&self) -> impl Fn(usize) -> usize + Copy + use<> {
        let scatters = self.scatters();
        move |place| if scatters { scattered(place as u32) as usize } else { place }
    }

    /// Refuses a network that, at this many bytes for each weight, would not fit the free memory.
    pub fn check_memory(&self, bytes_per_weight: u64) -> Result<()> {
        let weights = self.weight_count() as u64;
        if weights > Patterns::MAX_WEIGHTS {
            refuse!(
                "these stages would not fit in memory: the limit is 8 GiB; use fewer, or a smaller network"
            );
        }
        match available_memory() {
            Some(available) if available < weights * bytes_per_weight => refuse!(
                "the network needs {} MiB of memory and {} are free; free some, or use a smaller network",
                (weights * bytes_per_weight) >> 20,
                available >> 20
            ),
            _ => Ok(()),
        }
    }
}

/// Finds the slots of a board's weights: one for each pattern at each place where its table is read.
#[derive(Debug)]
pub(crate) struct Locator {
    /// One of the two has all the tuples, and the other none.
    plain: Tuples,
    through_views: ViewTuples,
    stages: Stages,
    weights_per_stage: u32,
    scatters: bool,
    /// The slots of one board.
    pub count: usize,
    /// The entries that a board takes in the output of [`Locator::locate`]. Those past `count` are padding.
    pub stride: usize,
}

impl Locator {
    pub fn new(layout: &Layout) -> Self {
        let places = if layout.symmetries == Symmetries::All { usize::MAX } else { 1 };
        let mut plain = Tuples::default();
        let mut through_views = ViewTuples::default();
        for (pattern, table) in layout.patterns.tables() {
            for image in images(&pattern.cells, layout.variant.size).iter().take(places) {
                match pattern.view {
                    Some(view) => through_views.add(image, view, table.start as u32),
                    None => plain.add(image, table.start as u32),
                }
            }
        }
        Self {
            count: plain.count() + through_views.count(),
            stride: plain.stride() + through_views.stride(),
            scatters: layout.scatters(),
            plain,
            through_views,
            stages: layout.stages,
            weights_per_stage: layout.patterns.weight_count() as u32,
        }
    }

    #[inline]
    pub fn locate(&self, backend: Backend, boards: &[Bitboard], slots: &mut Slots) {
        slots.fill(backend, boards.len() * self.stride, self.scatters, |slots| {
            match self.plain.count() {
                0 => self.through_views.locate(backend, boards, slots),
                _ => self.plain.locate(backend, boards, slots),
            }
            if !self.stages.is_single() {
                for (&board, slots) in boards.iter().zip(slots.chunks_exact_mut(self.stride)) {
                    let first = self.stages.of(board) as u32 * self.weights_per_stage;
                    slots[..self.count].iter_mut().for_each(|slot| *slot += first);
                }
            }
        });
    }

    /// The slots of the board with this index, among those of a batch.
    #[inline(always)]
    pub fn of_board<'a>(&self, slots: &'a Slots, index: usize) -> SlotList<'a> {
        slots.list().part(index * self.stride..index * self.stride + self.count)
    }
}
