//! Lists of numbers, each in as few bits as its size needs.
//!
//! A list starts with its *order*: how many of each number's lowest bits are written as they are. The rest of the
//! number, plus 1, comes before those in Elias's delta code. Bits fill each byte from its lowest.

const ORDER_BITS: u32 = 4;
/// The bytes that a reader needs after the last list.
pub const PADDING: usize = size_of::<u64>();

/// A list of numbers below 2^60, in the order that makes it shortest.
pub fn encode(numbers: &[u64]) -> Vec<u8> {
    let length = |&order: &u32| {
        numbers.iter().flat_map(|&number| fields(number, order)).map(|(_, bits)| bits).sum::<u32>()
    };
    let order = (0..1 << ORDER_BITS).min_by_key(length).unwrap_or(0);
    let (mut bytes, mut pending, mut pending_bits) = (Vec::new(), u128::from(order), ORDER_BITS);
    for (field, bits) in numbers.iter().flat_map(|&number| fields(number, order)) {
        pending |= u128::from(lowest(field, bits)) << pending_bits;
        pending_bits += bits;
        while pending_bits >= 8 {
            bytes.push(pending as u8);
            (pending, pending_bits) = (pending >> 8, pending_bits - 8);
        }
    }
    bytes.extend((pending_bits > 0).then_some(pending as u8));
    bytes
}

/// The parts of a number's code, each with how many of its bits count.
fn fields(number: u64, order: u32) -> [(u64, u32); 4] {
    let high = (number >> order) + 1;
    let digits = high.ilog2();
    let zeros = (digits + 1).ilog2();
    [(1 << zeros, zeros + 1), ((digits + 1).into(), zeros), (high, digits), (number, order)]
}

/// Reads a list. It does not know where that ends, and ends only with the bytes.
pub struct Numbers<'a> {
    bytes: &'a [u8],
    order: u32,
    /// In bits.
    position: usize,
}

impl<'a> Numbers<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        let order = bytes.first().map_or(0, |&byte| lowest(byte.into(), ORDER_BITS) as u32);
        Self { bytes, order, position: ORDER_BITS as usize }
    }

    /// At least 57 bits from this far ahead.
    #[inline(always)]
    fn peek(&self, ahead: u32) -> Option<u64> {
        let position = self.position + ahead as usize;
        Some(u64::from_le_bytes(*self.bytes.get(position / 8..)?.first_chunk()?) >> (position % 8))
    }
}

impl Iterator for Numbers<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let start = self.peek(0)?;
        // No sound number has more zeros than five.
        let zeros = (start | 1 << 5).trailing_zeros();
        let digits = (1 << zeros | lowest(start >> (zeros + 1), zeros)) as u32 - 1;
        let (head, tail) = (2 * zeros + 1, digits + self.order);
        let rest = if head + tail <= 57 {
            start >> head
        } else {
            lowest(self.peek(head)?, 32) | self.peek(head + 32)? << 32
        };
        self.position += (head + tail) as usize;
        Some(((1 << digits | lowest(rest, digits)) - 1) << self.order | lowest(rest >> digits, self.order))
    }
}

#[inline(always)]
fn lowest(bits: u64, count: u32) -> u64 {
    bits & ((1 << count) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_read_back_in_every_order() {
        let sizes =
            (0..60).flat_map(|bits| [(1 << bits) - 1, 1 << bits, 0x9e37_79b9_7f4a_7c15 >> (63 - bits)]);
        for usual in 0..20 {
            let numbers: Vec<u64> = sizes.clone().chain([(1 << usual) - 1; 500]).collect();
            let bytes = [encode(&numbers), vec![0; PADDING]].concat();
            assert!(Numbers::new(&bytes).take(numbers.len()).eq(numbers));
        }
    }
}
