//! Something wrong with the work under test, and where in its source.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    CompileError,
    /// The shader disagrees with the lab or the device.
    Interface,
    /// A message from the Khronos validation layer.
    Validation,
    Race,
    OutOfBounds,
    Uninitialized,
    /// A result that the specifications leave undefined reaches a buffer, an index or a branch.
    Undefined,
    DivergentBarrier,
    MissingBarrier,
    StepLimit,
    /// The output depends on the size of a wave.
    WaveSize,
    /// The kernel is right in only one order of its workgroups, waves or atomics.
    Order,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::CompileError => "compile-error",
            Self::Interface => "interface",
            Self::Validation => "validation",
            Self::Race => "race",
            Self::OutOfBounds => "out-of-bounds",
            Self::Uninitialized => "uninitialized",
            Self::Undefined => "undefined",
            Self::DivergentBarrier => "divergent-barrier",
            Self::MissingBarrier => "missing-barrier",
            Self::StepLimit => "step-limit",
            Self::WaveSize => "wave-size",
            Self::Order => "order",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub other_line: Option<usize>,
    /// It is there if the other line is not in `file`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_file: Option<String>,
    pub message: String,
    /// This advice names a command-line option. The worker adds it to the message, except in
    /// grading, where the lab fixes the options.
    #[serde(skip)]
    pub option_advice: Option<&'static str>,
    /// How often it occurred.
    pub count: u64,
    /// The texts of the two lines.
    pub source: Option<String>,
    pub other_source: Option<String>,
}

impl Finding {
    pub fn error(kind: FindingKind, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self {
            kind,
            severity,
            file: None,
            line: None,
            other_line: None,
            other_file: None,
            message,
            option_advice: None,
            count: 1,
            source: None,
            other_source: None,
        }
    }

    pub fn warning(kind: FindingKind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, message) }
    }

    /// Says whether it follows an undefined value from where it began to a use.
    pub fn is_of_undefined_value(&self) -> bool {
        match self.kind {
            FindingKind::Undefined => true,
            // A read of unwritten memory is reported at once, and has no second line.
            FindingKind::Uninitialized => self.other_line.is_some(),
            _ => false,
        }
    }

    /// Says whether it is of an access to memory that may load a value which no GPU promises.
    pub fn is_faulty_access(&self) -> bool {
        use FindingKind::{OutOfBounds, Race, Uninitialized};
        matches!(self.kind, OutOfBounds | Race | Uninitialized)
            && self.is_error()
            && !self.is_of_undefined_value()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
