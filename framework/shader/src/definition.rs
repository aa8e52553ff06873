//! Macros that are defined from outside a shader, as `-D` does.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use vklab_files::describe_character;

/// GLSL defines these itself, or its preprocessor has another use for them.
const BUILT_IN: [&str; 2] = ["VULKAN", "defined"];

/// A macro that holds from a shader's first line on. It moves no line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Definition {
    /// This is the macro's name, with its parameters if it has any.
    pub head: String,
    pub value: String,
}

/// Why a text is no definition.
#[derive(Debug, thiserror::Error)]
pub enum DefinitionError {
    #[error(
        "expected NAME, NAME=VALUE or NAME(A,B)=VALUE; a name has letters, digits and `_`, and starts with no digit"
    )]
    BadName,
    #[error("GLSL reserves `{0}`, as it does every name that starts with `GL_` or has `__`")]
    Reserved(String),
    #[error("a macro is one line, so its value can have no line break, and cannot end in `\\`")]
    LineBreak,
    #[error("GLSL does not take {}", describe_character(*.0))]
    Character(char),
    #[error("a macro's value can have no comment, and no `\"` that is not closed")]
    Unclosed,
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_in_name)
}

fn is_head(head: &str) -> bool {
    let Some((name, rest)) = head.split_once('(') else { return is_name(head) };
    let are_names = |list: &str| {
        let mut seen = HashSet::new();
        list.is_empty() || list.split(',').map(str::trim).all(|it| is_name(it) && seen.insert(it))
    };
    is_name(name) && rest.strip_suffix(')').is_some_and(are_names)
}

impl Definition {
    pub fn name(&self) -> &str {
        self.head.split_once('(').map_or(&self.head, |(name, _)| name)
    }

    /// Says whether some code has the macro's name as a whole word.
    pub(crate) fn is_named_in(&self, code: &str) -> bool {
        code.split(|character| !is_in_name(character)).any(|word| word == self.name())
    }
}

impl FromStr for Definition {
    type Err = DefinitionError;

    /// Reads `NAME[=VALUE]`. With no value, the macro is 1, as in a C compiler.
    fn from_str(text: &str) -> Result<Self, DefinitionError> {
        if text.contains(['\n', '\r']) || text.trim_end().ends_with('\\') {
            return Err(DefinitionError::LineBreak);
        }
        let is_foreign = |c: &char| !(c.is_ascii_graphic() || [' ', '\t'].contains(c));
        if let Some(character) = text.chars().find(is_foreign) {
            return Err(DefinitionError::Character(character));
        }
        let (head, value) = text.split_once('=').unwrap_or((text, "1"));
        let definition = Self { head: head.trim().into(), value: value.trim().into() };
        let name = definition.name();
        if !is_head(&definition.head) {
            Err(DefinitionError::BadName)
        } else if name.starts_with("GL_") || name.contains("__") || BUILT_IN.contains(&name) {
            Err(DefinitionError::Reserved(name.into()))
        } else if value.contains("/*")
            || value.contains("//")
            || value.matches('"').count() % 2 == 1
        {
            Err(DefinitionError::Unclosed)
        } else {
            Ok(definition)
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.head, self.value)
    }
}
