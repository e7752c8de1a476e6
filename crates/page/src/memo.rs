use std::collections::VecDeque;

use parking_lot::Mutex;

/// Work in progress, kept for the call that goes on with it. Whatever it lacks, that call can make again.
pub struct Memo<K, V> {
    capacity: usize,
    /// The newest last.
    entries: Mutex<VecDeque<(K, V)>>,
}

impl<K, V> Memo<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    /// Takes a value out, so that no two calls work on one.
    pub fn take<Q: ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: PartialEq<Q>,
    {
        let mut entries = self.entries.lock();
        let place = entries.iter().rposition(|(known, _)| known == key)?;
        entries.remove(place).map(|(_, value)| value)
    }

    pub fn put(&self, key: K, value: V) {
        let mut entries = self.entries.lock();
        if entries.len() == self.capacity {
            entries.pop_front();
        }
        entries.push_back((key, value));
    }
}
