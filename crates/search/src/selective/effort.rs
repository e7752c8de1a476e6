/// How much to search. No clock is involved, so every machine plays the same games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    /// An afterstate is expanded if its influence on the choice, times the uncertainty in its value, reaches this.
    pub threshold: f32,
    /// No afterstate is expanded once a search has this many.
    pub max_nodes: usize,
}

impl Effort {
    /// The champion's levels, from 1.
    pub const LEVELS: [Self; 4] = [
        Self { threshold: 22.0, max_nodes: 1 << 12 },
        Self { threshold: 2.5, max_nodes: 1 << 14 },
        Self { threshold: 0.45, max_nodes: 1 << 16 },
        Self { threshold: 0.1, max_nodes: 1 << 19 },
    ];

    /// The evaluator alone.
    pub const NONE: Self = Self { threshold: f32::INFINITY, max_nodes: 1 << 4 };
}
