//! Lists of slots, whose loops check one bound for all.

use arena2048_kernels::{Backend, SCATTER_BLOCK, Slots, scattered};

fn filled(backend: Backend, given: &[u32], scatters: bool) -> Slots {
    let mut slots = Slots::default();
    slots.fill(backend, given.len(), scatters, |slots| slots.copy_from_slice(given));
    slots
}

#[test]
fn scattering_is_its_own_reverse_and_keeps_blocks_and_cache_lines() {
    let block = SCATTER_BLOCK as u32;
    for slot in (0..u32::MAX).step_by(99_991) {
        let other = scattered(slot);
        assert_eq!((scattered(other), other / block, other % 32), (slot, slot / block, slot % 32));
    }
    assert_ne!(scattered(block), block);
}

#[test]
fn a_list_of_any_length_visits_each_of_its_entries_in_order() {
    let table: Vec<u32> = (0..4 * SCATTER_BLOCK as u32).collect();
    for backend in Backend::available() {
        for count in 0..100 {
            let given: Vec<u32> = (0..count).map(|place| place * 10_007).collect();
            let mut copy = Slots::default();
            copy.copy(filled(backend, &given, true).list());
            let mut visited = Vec::new();
            copy.list().for_each(&table, |place, &entry| visited.push((place, entry)));
            assert!(visited.into_iter().eq(given.into_iter().map(scattered).enumerate()), "{backend}");
        }
    }
}

#[cfg(panic = "unwind")]
#[test]
fn a_slot_past_the_table_is_never_read() {
    for backend in Backend::available() {
        for place in 0..70 {
            let mut given = [9; 70];
            given[place] = 10;
            let mut copy = Slots::default();
            copy.copy(filled(backend, &given, false).list());
            let reads =
                |table: &[u8]| std::panic::catch_unwind(|| copy.list().for_each(table, |_, _| ())).is_ok();
            assert!(reads(&[0; 11]) && !reads(&[0; 10]), "{backend}");
        }
    }
}
