//! Is A better than B? Both play the same games, in index order, until the answer is known.

mod play;
mod result;
mod resume;
mod side;
mod state;

pub use play::compare;
pub use result::Comparison;
pub use side::Side;
pub(crate) use side::StoredSide;
