use std::time::Instant;

use arena2048_core::Stop;

/// Says when a search must give up.
pub struct Clock<'a> {
    deadline: Option<Instant>,
    stop: &'a Stop,
    expired: bool,
}

impl<'a> Clock<'a> {
    pub fn new(deadline: Option<Instant>, stop: &'a Stop) -> Self {
        Self { deadline, stop, expired: false }
    }

    /// Looks at the time and at the stop, and returns whether the search must end.
    #[inline(always)]
    pub fn check(&mut self) -> bool {
        self.expired = self.expired
            || self.stop.is_requested()
            || self.deadline.is_some_and(|end| Instant::now() >= end);
        self.expired
    }

    /// What the last check found.
    #[inline(always)]
    pub fn has_expired(&self) -> bool {
        self.expired
    }
}
