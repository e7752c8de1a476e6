//! The patterns for each size, unless the user names others.

use arena2048_core::{Result, Size};
use arena2048_ntuple::Patterns;

use crate::settings::Recipe;

/// The first four are the cells of `4x6`. Weights that differ in a pattern's first cell share a cache line, so each
/// begins with the cells whose tiles vary most. That learns the same, about a sixth faster.
const CURRICULUM_ON_4X4: &str =
    "543210@256/3 569847@256/3 562410@256/3 569a48@256/3 5621430@32/3 5624810@32/3 59a210@64/4 561473@64/4";

/// Every recipe has patterns of six cells. A curriculum adds some of eight, which its views keep small enough.
pub fn default_net(size: Size, recipe: Recipe) -> Result<Patterns> {
    if size.rows() > size.columns() {
        return Ok(default_net(size.transposed(), recipe)?.transposed(size.transposed()));
    }
    let (short, long) = match (size.rows(), size.columns()) {
        (2, 2) => ("0123", ""),
        (2, 3) => ("012345", ""),
        (2, 4) => ("012456 012345 012347 012356", ""),
        (2, 5) => ("012567 123678 012356 012345", "01235678 01234567"),
        (2, 6) => ("012678 123789 012367 012345", "01236789 1234789a"),
        (2, 7) => ("012789 12389a 2349ab 012378", "0123789a 123489ab"),
        (2, 8) => ("01289a 1239ab 234abc 012389", "012389ab 2345abcd"),
        (3, 3) => ("012345 012346 012347 012348", ""),
        (3, 4) => ("012456 014589 012345 15926a", "01234567 01245689"),
        (3, 5) => ("012567 123678 0156ab 1267bc 012356 567801", "01235678 012567ab"),
        _ if recipe == Recipe::Classic => return "4x6".parse(),
        _ => return CURRICULUM_ON_4X4.parse(),
    };
    if recipe == Recipe::Classic {
        return short.parse();
    }
    let long = long.split_whitespace().map(|cells| format!("{cells}@16/3"));
    long.chain(short.split(' ').map(|cells| format!("{cells}@64/3"))).collect::<Vec<_>>().join(" ").parse()
}
