use std::sync::{Arc, Weak};

use arena2048_core::Result;
use arena2048_storage::ProcessMutex;

/// Large tables by key, so that all who want the same one share a copy. It keeps none alive.
pub struct SharedTables<K, T>(ProcessMutex<Vec<(K, Weak<T>)>>);

impl<K: PartialEq, T> SharedTables<K, T> {
    /// No table yet.
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(ProcessMutex::new())
    }

    /// The table that someone still holds, or else a newly loaded one. Others wait while it loads.
    pub fn get_or_load(&self, key: K, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut tables = self.0.lock();
        tables.retain(|(_, table)| table.strong_count() > 0);
        let known = tables.iter().find(|(known, _)| *known == key);
        if let Some(table) = known.and_then(|(_, table)| table.upgrade()) {
            return Ok(table);
        }
        let table = Arc::new(load()?);
        tables.push((key, Arc::downgrade(&table)));
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_shared_for_as_long_as_it_is_held() {
        let tables = SharedTables::new();
        let share = |key, table| tables.get_or_load(key, || Ok(table)).unwrap();
        let held = share('a', 1);
        assert_eq!((*share('a', 2), *share('b', 3)), (1, 3));
        drop(held);
        assert_eq!(*share('a', 4), 4);
    }
}
