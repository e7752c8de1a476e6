//! The built-in books, as bytes. `make.sh` makes them again.

/// The files' names, in the order in which the books are tried on a board.
pub const NAMES: [&str; 4] = ["five.book", "gate.book", "last-gate.book", "last-snake-gate.book"];

/// Their content.
pub static FILES: [&[u8]; 4] = [
    include_bytes!("five.book"),
    include_bytes!("gate.book"),
    include_bytes!("last-gate.book"),
    include_bytes!("last-snake-gate.book"),
];
