//! Tells the page whether a drill's table is in the cache, and how its build is going.

use std::sync::Arc;

use arena2048_core::Result;
use arena2048_kernels::{News, Work};
use arena2048_session::drill::Drill;
use arena2048_tables::Cache;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::api::parse;

/// The last word of the solver.
#[derive(Clone, Default)]
pub struct Solving(Arc<Mutex<String>>);

impl Solving {
    /// The same work, whose status comes here too.
    pub fn observe(&self, work: &Work) -> Work {
        let (latest, observer) = (self.0.clone(), work.observer.clone());
        let keep = move |news: News<'_>| {
            if let News::Status(status) = news {
                *latest.lock() = status.into();
            }
            observer(news);
        };
        Work { observer: Arc::new(keep), ..work.clone() }
    }

    /// The request is a drill.
    pub fn state(&self, request: &[u8]) -> Result<Value> {
        let Some(endgame) = parse::<Drill>(request)?.endgame()? else {
            return Ok(json!({ "is_built": true }));
        };
        let status = self.0.lock();
        let progress = status.strip_prefix(&format!("solving {endgame}: "));
        Ok(json!({ "is_built": Cache::of_user()?.path(&endgame).exists(), "progress": progress }))
    }
}
