use crate::portable::Portable;
use crate::vector::Vector;

/// Work that is written once for every vector type.
pub trait Kernel: Sized {
    type Output;

    /// Implementations are `#[inline(always)]`, for the reason at the top of `vector.rs`.
    fn run<V: Vector>(self) -> Self::Output;

    /// The same work on a CPU without vectors. A kernel may have a faster way than to imitate them.
    #[inline(always)]
    fn run_scalar(self) -> Self::Output {
        self.run::<Portable>()
    }
}
