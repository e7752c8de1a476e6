use arena2048_core::{Error, ErrorKind};

/// What ended some work early, and its result so far if it was interrupted after it had one.
#[derive(Debug)]
pub struct Unfinished<T> {
    /// The cause.
    pub error: Error,
    /// The result.
    pub so_far: Option<Box<T>>,
}

impl<T> Unfinished<T> {
    pub(crate) fn with(error: Error, so_far: Option<T>) -> Self {
        Self { so_far: so_far.filter(|_| error.kind() == ErrorKind::Interrupted).map(Box::new), error }
    }
}

impl<T> From<Error> for Unfinished<T> {
    fn from(error: Error) -> Self {
        Self { error, so_far: None }
    }
}

impl<T> From<Unfinished<T>> for Error {
    fn from(unfinished: Unfinished<T>) -> Self {
        unfinished.error
    }
}
