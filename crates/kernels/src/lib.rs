//! How work meets the machine: vector kernels and their dispatch, mapped memory, and threads. The only crate with `unsafe`.
//!
//! Each kernel is written once, over a small vector trait. A thin file implements that trait for
//! each instruction set, and `portable` implements it in safe Rust for any CPU.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod boards;
mod chacha;
mod kernel;
#[cfg_attr(target_family = "wasm", path = "mapped_wasm.rs")]
mod mapped;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod playouts;
mod points;
mod policy;
mod portable;
mod prefetch;
pub mod process;
#[cfg(target_feature = "simd128")]
mod simd128;
mod sliced;
mod slot_terms;
mod slots;
#[cfg(target_arch = "x86_64")]
mod ssse3;
mod steps;
mod tuples;
mod vector;
mod view_tuples;
mod work;

pub use backend::Backend;
pub use chacha::random_words_checksum;
pub use mapped::{Mapped, MappedFile};
pub use playouts::{Finished, Playouts, Start};
pub use policy::Policy;
pub use prefetch::prefetch;
pub use slots::{SCATTER_BLOCK, SlotList, Slots, scattered};
pub use steps::Steps;
pub use tuples::{Tuples, slot_of};
pub use view_tuples::{View, ViewTuples};
pub use work::{News, Work, no_thread, read_ahead};
