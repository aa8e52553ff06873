//! Mistakes in a manifest or a plan, before their line is known.

use std::fmt::Display;

use vklab_files::FileError;
use vklab_files::yaml::Document;

/// A mistake in a YAML document, with the keys and list indices that lead to it.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct KeyError {
    keys: Vec<String>,
    message: String,
}

impl KeyError {
    pub(crate) fn new(keys: &[&str], message: impl Display) -> Self {
        Self { keys: keys.iter().map(|&key| key.into()).collect(), message: message.to_string() }
    }

    /// Puts `outer` before the keys, for an error that was found within a part of the document.
    pub(crate) fn under(mut self, outer: &[&str]) -> Self {
        self.keys.splice(..0, outer.iter().map(|&key| key.into()));
        self
    }

    /// Looks up the line of the keys.
    pub(crate) fn locate(self, document: &Document) -> FileError {
        document.error(&self.keys, &self.message)
    }
}

/// Says at which keys the error of a result arose.
pub(crate) trait AtKeys<T> {
    fn at(self, keys: &[&str]) -> Result<T, KeyError>;
}

impl<T, E: Display> AtKeys<T> for Result<T, E> {
    fn at(self, keys: &[&str]) -> Result<T, KeyError> {
        self.map_err(|error| KeyError::new(keys, error))
    }
}

/// Fails with this message at these keys.
pub(crate) fn refuse<T>(keys: &[&str], message: impl Display) -> Result<T, KeyError> {
    Err(KeyError::new(keys, message))
}
