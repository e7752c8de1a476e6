//! The operations that a kernel may use.
//!
//! Code over this trait is `#[inline(always)]` and has no closures, because only code that is
//! inlined into a back end's entry point is compiled with that back end's instructions.

/// The most byte lanes that a vector has.
pub const MAX_LANES: usize = 64;

/// A register, seen as bytes or as little-endian 32-bit words.
pub trait Vector: bytemuck::Pod {
    /// The number of bytes.
    const LANES: usize = size_of::<Self>();

    /// One truth value for each byte.
    type Mask: Copy;

    fn splat_words(word: u32) -> Self;
    /// Repeats sixteen bytes, for [`Vector::look_up`].
    fn table(bytes: [u8; 16]) -> Self;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;

    fn add(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// The entries of a [`Vector::table`] at indexes under 16.
    fn look_up(self, indexes: Self) -> Self;
    /// Within each sixteen bytes: alternates the bytes of both vectors. The first result takes their
    /// lower eight bytes, and the second their upper eight.
    fn interleave(self, other: Self) -> [Self; 2];

    fn add_words(self, other: Self) -> Self;
    /// The lower halves of the 64-bit products.
    fn mul_low_words(self, other: Self) -> Self;
    /// The upper halves of the 64-bit products.
    fn mul_high_words(self, other: Self) -> Self;
    fn shift_words_left<const BITS: i32>(self) -> Self;
    fn shift_words_right<const BITS: i32>(self) -> Self;

    fn equals(self, other: Self) -> Self::Mask;
    /// `yes` where the mask holds, and `self` elsewhere.
    fn replace(self, mask: Self::Mask, yes: Self) -> Self;
    /// Zero where the mask holds.
    fn clear(self, mask: Self::Mask) -> Self;
    /// Zero where the mask does not hold.
    fn keep(self, mask: Self::Mask) -> Self;
    /// One more where the mask holds.
    fn increment(self, mask: Self::Mask) -> Self;

    fn either(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// `a` and not `b`.
    fn except(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// Bit `i` is the truth value of byte `i`.
    fn bits(mask: Self::Mask) -> u64;

    /// Rotates left by `LEFT` bits. `RIGHT` must be `32 - LEFT`. The compiler finds the best instructions.
    #[inline(always)]
    fn rotate_words<const LEFT: i32, const RIGHT: i32>(self) -> Self {
        self.shift_words_left::<LEFT>().or(self.shift_words_right::<RIGHT>())
    }

    /// The bits of `yes` where those of the mask are set, and its own elsewhere.
    #[inline(always)]
    fn replace_bits(self, mask: Self, yes: Self) -> Self {
        self.xor(self.xor(yes).and(mask))
    }

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(Self::splat(u8::MAX))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self::splat_words(u32::from_ne_bytes([byte; 4]))
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn is_zero(self) -> Self::Mask {
        self.equals(Self::zero())
    }

    #[inline(always)]
    fn all(mask: Self::Mask) -> bool {
        Self::bits(mask).count_ones() as usize == Self::LANES
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self)
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::bytes_of_mut(self)
    }
}

/// A lookup table of sixteen bytes, which every lane can index at once.
#[derive(Clone, Copy)]
pub struct ByteTable(pub [u8; 16]);

impl ByteTable {
    /// A table that starts with these entries and goes on with zeros.
    #[inline(always)]
    pub fn padded(entries: &[u8]) -> Self {
        let mut bytes = [0; 16];
        bytes[..entries.len()].copy_from_slice(entries);
        Self(bytes)
    }

    /// The entry at each lane's index, which must be under 16.
    #[inline(always)]
    pub fn look_up<V: Vector>(self, indexes: V) -> V {
        V::table(self.0).look_up(indexes)
    }
}

/// One 32-bit word for each byte lane: lane `4 * i + k` has word `i` of vector `k`. With this layout,
/// a one-byte result reaches its lane by a shift within its word.
#[derive(Clone, Copy)]
pub struct Words<V>(pub [V; 4]);

impl<V: Vector> Words<V> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self([V::zero(); 4])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, word: u32) {
        self.0[lane % 4].bytes_mut()[lane / 4 * 4..][..4].copy_from_slice(&word.to_le_bytes());
    }

    /// `(word * bound) >> 32` in each lane.
    #[inline(always)]
    pub fn below(&self, bounds: V) -> V {
        let low_byte = V::splat_words(0xff);
        let [a, b, c, d] = self.0;
        let a = a.mul_high_words(bounds.and(low_byte));
        let b = b.mul_high_words(bounds.shift_words_right::<8>().and(low_byte));
        let c = c.mul_high_words(bounds.shift_words_right::<16>().and(low_byte));
        let d = d.mul_high_words(bounds.shift_words_right::<24>());
        a.or(b.shift_words_left::<8>()).or(c.shift_words_left::<16>()).or(d.shift_words_left::<24>())
    }

    /// The lower half of `word * factor` in each lane.
    #[inline(always)]
    pub fn times(mut self, factor: u32) -> Self {
        for words in &mut self.0 {
            *words = words.mul_low_words(V::splat_words(factor));
        }
        self
    }
}

/// Implements methods of [`Vector`] by intrinsics.
#[allow(unused_macros, reason = "some CPUs have only the portable back end")]
macro_rules! intrinsics {
    ($($(#[$doc:meta])* fn $name:ident $(<$(const $constant:ident: i32),+>)? ($($arguments:tt)*) -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[allow(unused_unsafe, reason = "a few methods need no intrinsic")]
        fn $name $(<$(const $constant: i32),+>)? ($($arguments)*) -> $result {
            // SAFETY: these intrinsics touch only registers, so all that they need is the CPU
            // feature. The vector type is private to its file, whose entry point is the only code
            // to name it, and `Backend` calls that only after it has detected the feature.
            unsafe { $body }
        }
    )*};
}
#[allow(unused_imports, reason = "as for the macro")]
pub(crate) use intrinsics;
