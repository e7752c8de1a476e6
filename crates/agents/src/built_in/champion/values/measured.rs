//! What the example `measure_values` has found for each built-in network.

use arena2048_core::{Rules, Variant};

use super::{Deaths, Fit};

/// All that is measured of one game.
pub struct Measured {
    /// Where its games end.
    pub deaths: Deaths,
    /// What the search's evidence is worth. A network that has learned points needs none.
    pub fit: Option<Fit>,
}

impl Measured {
    /// `None` for a game of which nothing is measured.
    pub fn of(Variant { rules, size, .. }: Variant) -> Option<&'static Self> {
        match (rules, size.rows().min(size.columns()), size.rows().max(size.columns())) {
            (Rules::Doubling, 3, 3) => Some(&FOR_3X3),
            (Rules::Doubling, 3, 4) => Some(&FOR_3X4),
            (Rules::Doubling, 4, 4) => Some(&FOR_4X4),
            _ => None,
        }
    }
}

static FOR_3X3: Measured = Measured {
    deaths: Deaths {
        games: 3000,
        by_bucket: include_str!("3x3.deaths.txt"),
        hardships: [0.36, 1.0, 1.8, 5.6, 6.8, 0.28],
        least_large_tile: 32,
        first_milestone: 256,
    },
    fit: None,
};

static FOR_3X4: Measured = Measured {
    deaths: Deaths {
        games: 3000,
        by_bucket: include_str!("3x4.deaths.txt"),
        hardships: [0.14, 1.0, 2.7, 18.0, 27.0, 0.0028],
        least_large_tile: 128,
        first_milestone: 1024,
    },
    fit: Some(Fit {
        place: [2.049, -0.442, -1.033, 1.709, 0.0],
        slope: [0.36, 0.19, -0.162, 1.105, 0.0],
        leveling: 0.0,
        book: [0.0; 3],
    }),
};

static FOR_4X4: Measured = Measured {
    deaths: Deaths {
        games: 500,
        by_bucket: include_str!("4x4.deaths.txt"),
        hardships: [0.25, 1.0, 3.4, 30.0, 49.0, 1.1],
        least_large_tile: 512,
        first_milestone: 2048,
    },
    fit: Some(Fit {
        place: [6.069, -1.709, 0.132, 5.285, -0.928],
        slope: [0.191, -0.171, 0.104, 0.76, -0.125],
        leveling: 1.982,
        book: [0.705, 1.195, 0.995],
    }),
};
