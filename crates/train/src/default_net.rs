//! The patterns for each size, unless the user names others.

use arena2048_core::{Result, Size};
use arena2048_ntuple::Patterns;

use crate::settings::Recipe;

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
        _ => return "4x6@256/3 0123456@32/3 0124568@32/3 01259a@64/4 134567@64/4".parse(),
    };
    if recipe == Recipe::Classic {
        return short.parse();
    }
    let long = long.split_whitespace().map(|cells| format!("{cells}@16/3"));
    long.chain(short.split(' ').map(|cells| format!("{cells}@64/3"))).collect::<Vec<_>>().join(" ").parse()
}
