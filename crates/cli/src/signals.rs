//! Turns Ctrl-C, `kill` and a closed terminal into a request to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use arena2048_core::Stop;

use crate::console;

pub const EXIT_STATUS: u8 = 130;
/// How long the work gets to stop by itself, unless it is saving.
const GRACE: Duration = Duration::from_millis(800);

static MAY_SAVE: AtomicBool = AtomicBool::new(false);

/// Lets the work take its time to save, until a second signal comes.
pub fn allow_saving() {
    MAY_SAVE.store(true, Relaxed);
}

/// Starts to listen. If that fails, a signal ends the program at once, which every file is written to survive.
#[cfg(unix)]
pub fn watch(stop: &Stop) {
    use arena2048_kernels::process::is_signal_ignored;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    // With a handler for SIGXFSZ, a write past `ulimit -f` fails with an error in place of killing us.
    // A signal that we were started to ignore, as by `nohup`, stays ignored.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_signal_ignored(signal));
    let Ok(mut signals) = Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let stop = stop.clone();
    let listen = move || signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(|_| interrupt(&stop));
    // The handlers come only once there is a thread to act on them.
    if std::thread::Builder::new().spawn(listen).is_ok() {
        for signal in wanted {
            let _ = handle.add_signal(signal);
        }
    }
}

/// Starts to listen. If that fails, Ctrl-C ends the program at once, which every file is written to survive.
#[cfg(not(unix))]
pub fn watch(stop: &Stop) {
    let stop = stop.clone();
    let _ = ctrlc::set_handler(move || interrupt(&stop));
}

fn interrupt(stop: &Stop) {
    if !stop.is_requested() {
        stop.request();
        if MAY_SAVE.load(Relaxed) {
            return console::tell("\nsaving; press Ctrl-C again to stop at once");
        }
        std::thread::sleep(GRACE);
    }
    std::process::exit(EXIT_STATUS.into());
}
