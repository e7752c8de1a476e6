//! The web page, and the calls that it makes. Two engines answer them with this one [`Api`]: the server, and
//! WebAssembly in the browser. So it uses no file, thread or clock.

mod agents;
mod analyses;
mod api;
mod boards;
mod drills;
mod files;
mod games;
mod replays;
#[cfg(feature = "server")]
pub mod server;
mod supervisor;
mod wording;

pub use api::Api;
pub use files::FILES;
pub use supervisor::Supervisor;
pub use wording::error_message;
