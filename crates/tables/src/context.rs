use arena2048_kernels::Work;
use arena2048_storage::available_memory;

/// What solving works with. Nothing here changes a value.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    /// The bytes that it may take.
    pub memory_limit: u64,
    /// Its instructions, its stop and its observer. Its threads are those of the current rayon pool.
    pub work: &'a Work,
}

impl<'a> BuildContext<'a> {
    /// It may take this many MiB, or three quarters of the free memory if that is less.
    pub fn within(mebibytes: u64, work: &'a Work) -> Self {
        let spare = available_memory().map_or(u64::MAX, |free| free / 4 * 3);
        Self { memory_limit: mebibytes.saturating_mul(1 << 20).min(spare), work }
    }
}
