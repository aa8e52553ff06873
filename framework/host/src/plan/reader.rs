//! Evaluating a plan's expressions, and blaming its current line for a mistake.

use std::collections::HashMap;
use std::fmt::Display;

use vklab_device::{Finding, FindingKind};
use vklab_files::FileError;
use vklab_files::yaml::Document;
use vklab_lab::plan::ScopeError;
use vklab_lab::plan::scope::Scope;
use vklab_lab::plan::syntax::{Plan, Text};
use vklab_worker::PlanJob;

use crate::error::{CaseError, Outcome};
use crate::session::PlanLine;

/// Which of a case's two plans is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// This is the plan under test, and the manifest's limits hold for it.
    Measured,
    /// This is the staff's plan that gives the expected outputs. It has no such limits.
    Reference,
}

pub(super) fn manifest_fault(why: impl Display) -> CaseError {
    CaseError::Fault(format!("the manifest's `plan` is at fault: {why}"))
}

/// Gives the names that the manifest defines: the parameters, and the values that follow from them.
pub(super) fn manifest_scope(job: &PlanJob) -> Outcome<Scope> {
    job.section.scope(&job.params).map_err(manifest_fault)
}

/// A position in a plan's file, with the names that are in scope there.
pub(super) struct PlanReader<'a> {
    pub job: &'a PlanJob,
    pub purpose: Purpose,
    pub scope: Scope,
    /// These YAML keys lead to the step or the buffer that is being read.
    pub keys: Vec<String>,
    device_count: usize,
    document: Document,
    /// Finding the line of some keys takes a pass over the file, so each answer is kept.
    lines: HashMap<Vec<String>, usize>,
}

impl<'a> PlanReader<'a> {
    pub fn open(job: &'a PlanJob, purpose: Purpose, device_count: usize) -> Outcome<(Plan, Self)> {
        let origin = if purpose == Purpose::Measured { &job.plan } else { &job.reference };
        let (plan, document) =
            Plan::load(origin).map_err(|error| located(FindingKind::CompileError, error, None))?;
        let reader = Self {
            job,
            purpose,
            scope: manifest_scope(job)?,
            keys: Vec::new(),
            device_count,
            document,
            lines: HashMap::new(),
        };
        Ok((plan, reader))
    }

    pub fn file_name(&self) -> String {
        let name = self.document.path().file_name().expect("the plan was read from a file");
        name.to_string_lossy().into_owned()
    }

    pub fn current_line(&mut self) -> PlanLine {
        let find = |keys: &Vec<String>| self.document.error(keys, "").line.unwrap_or(1);
        let number = *self.lines.entry(self.keys.clone()).or_insert_with_key(find);
        PlanLine { number, text: self.document.line(number).into() }
    }

    /// Makes a finding on the current line.
    pub fn finding(&self, kind: FindingKind, why: impl Display) -> CaseError {
        let error = FileError { message: why.to_string(), ..self.document.error(&self.keys, "") };
        let source = error.line.map(|line| self.document.line(line));
        located(kind, error, source)
    }

    /// The plan asks for what the lab or the host does not allow.
    pub fn refuse(&self, why: impl Display) -> CaseError {
        self.finding(FindingKind::Interface, why)
    }

    /// What the host would hold against a plug-in, it holds against the current line.
    pub fn blame(&self, error: CaseError) -> CaseError {
        match error {
            CaseError::Misuse(what) => self.refuse(format!("this {what}")),
            other => other,
        }
    }

    pub fn evaluate<T>(
        &mut self,
        read: impl FnOnce(&mut Scope) -> Result<T, ScopeError>,
    ) -> Outcome<T> {
        read(&mut self.scope).map_err(|why| self.finding(FindingKind::CompileError, why))
    }

    pub fn size(&mut self, text: &Text) -> Outcome<u64> {
        self.evaluate(|scope| scope.size(text))
    }

    /// Evaluates a `device` key. The default is the first device.
    pub fn device(&mut self, text: Option<&Text>) -> Outcome<usize> {
        let device = text.map_or(Ok(0), |text| self.size(text))?;
        let count = self.device_count;
        if device >= count as u64 {
            let why = format!("there is no device {device}: the lab has {count}, from 0");
            return Err(self.refuse(why));
        }
        Ok(device as usize)
    }
}

fn located(kind: FindingKind, error: FileError, source: Option<&str>) -> CaseError {
    let file = error.path.file_name().map(|name| name.to_string_lossy().into_owned());
    let source = source.map(String::from);
    vec![Finding { file, line: error.line, source, ..Finding::error(kind, error.message) }].into()
}
