//! Turning the debugger's flow of bytes into explanations of a case's elements.

use std::ops::Range;

use indexmap::IndexMap;
use vklab_debugger::{BufferKey, DataFlow, FlowRequest, ShaderWrite, Workgroup};
use vklab_device::Scalar;
use vklab_results::{Explanation, IndexSet, Inputs, MAX_LISTED_ELEMENTS};

use super::buffers::Buffers;
use super::{Session, Span};
use crate::error::Outcome;

const OPTION: &str = "--explain";
/// One explanation lists at most so many input elements, and so do all of one output together.
const MAX_INDEXES: usize = 1 << 23;
/// Explaining every element of a case's outputs may visit so many values.
const MAX_VISITS: u64 = 1 << 28;

/// What the lab, or `kernel`, has said of its buffers beside their names.
#[derive(Default)]
pub(crate) struct BufferLabels {
    /// These are the dimensions of buffers, by their names.
    pub shapes: IndexMap<String, Vec<u64>>,
    /// For `kernel`, this has the type of each buffer that has one, by its name.
    pub scalars: IndexMap<String, Scalar>,
    /// For `kernel`, this has the binding of each buffer, by its name.
    pub bindings: IndexMap<String, String>,
}

/// A range of a buffer, seen as the array whose elements can be explained.
pub(crate) struct OutputArray<'a> {
    pub name: &'a str,
    pub span: Span,
    pub scalar: Scalar,
    pub shape: Vec<u64>,
}

impl OutputArray<'_> {
    /// Gives the number of scalars before an element, or says why there is no such element.
    pub fn flat_index(&self, index: &[u64]) -> Result<u64, String> {
        let Self { name, shape, .. } = self;
        let count: u64 = shape.iter().product();
        let within = || index.iter().zip(shape);
        match *index {
            [flat] if flat < count => return Ok(flat),
            _ if index.len() == shape.len() && within().all(|(at, length)| at < length) => {
                return Ok(within().fold(0, |flat, (at, length)| flat * length + at));
            }
            _ => {}
        }
        let join = |numbers: &[u64]| Vec::from_iter(numbers.iter().map(u64::to_string)).join(",");
        let mut why = format!(
            "there is no {name}:{}; it goes from {name}:0 to {name}:{}",
            join(index),
            count.saturating_sub(1)
        );
        if shape.len() > 1 {
            let last = Vec::from_iter(shape.iter().map(|length| length - 1));
            why += &format!(
                ", or from {name}:{} to {name}:{}",
                join(&vec![0; shape.len()]),
                join(&last)
            );
        }
        Err(why)
    }
}

/// Names the inputs of elements.
struct Namer<'a> {
    buffers: &'a Buffers,
    labels: &'a BufferLabels,
}

impl Namer<'_> {
    fn name(&self, key: BufferKey) -> &String {
        let name = &self.buffers.of_key(key).desc.name;
        self.labels.bindings.get(name).unwrap_or(name)
    }

    /// A plug-in tells only the size of its records, so the shader's type decides within those.
    fn scalar_size(&self, flow: &DataFlow, key: BufferKey) -> u64 {
        let buffer = self.buffers.of_key(key);
        let size_of = |scalar: Scalar| scalar.size() as u64;
        let scalar = buffer.scalar.or(self.labels.scalars.get(&buffer.desc.name).copied());
        let stated = scalar.map(size_of).or(buffer.stride.filter(|&stride| stride <= 4));
        stated.or(flow.shader_view(key).scalar.map(size_of)).unwrap_or(4)
    }

    fn shape(&self, flow: &DataFlow, key: BufferKey) -> Vec<u64> {
        let desc = &self.buffers.of_key(key).desc;
        let count = desc.size / self.scalar_size(flow, key);
        let stated = self.labels.shapes.get(&desc.name);
        stated.filter(|shape| shape.len() > 1).cloned().unwrap_or(vec![count])
    }

    fn inputs(&self, flow: &DataFlow, offsets: &[(BufferKey, Vec<u32>)]) -> Inputs {
        let mut by_name = IndexMap::<String, Vec<u64>>::new();
        for (key, offsets) in offsets {
            let size = self.scalar_size(flow, *key);
            let indexes = offsets.iter().map(|&offset| u64::from(offset) / size);
            by_name.entry(self.name(*key).clone()).or_default().extend(indexes);
        }
        by_name.into_iter().map(|(name, indexes)| (name, IndexSet::from(indexes))).collect()
    }
}

fn count_indexes(offsets: &[(BufferKey, Vec<u32>)]) -> usize {
    offsets.iter().map(|(_, offsets)| offsets.len()).sum()
}

impl Session<'_> {
    /// Explains those elements of an output that the case's request names. `first_wrong` is the
    /// index of the first element that differs from its reference.
    pub fn explain(&mut self, output: &OutputArray, first_wrong: Option<&[u64]>) -> Outcome<()> {
        let is_done = self.case.explanation.is_some() || self.case.not_shown.contains_key(OPTION);
        let index = match (&self.settings.debug.flow, first_wrong) {
            (Some(FlowRequest::EveryOutput), _) => return self.list_sources(output),
            _ if is_done => return Ok(()),
            (Some(FlowRequest::Element { buffer, index }), _) if buffer == output.name => index,
            (Some(FlowRequest::FirstWrong), Some(index)) => index,
            _ => return Ok(()),
        };
        match output.flat_index(index) {
            Ok(index) => self.explain_element(output, index),
            Err(why) => {
                self.case.not_shown.insert(OPTION.into(), why);
                Ok(())
            }
        }
    }

    /// Gives the bytes of an output's element within its buffer.
    fn bytes_of(output: &OutputArray, index: u64) -> Range<usize> {
        let start = (output.span.offset + index * output.scalar.size() as u64) as usize;
        start..start + output.scalar.size()
    }

    fn explain_element(&mut self, output: &OutputArray, index: u64) -> Outcome<()> {
        let bytes = Self::bytes_of(output, index);
        let mut held = vec![0; bytes.len()];
        let element = Span { offset: bytes.start as u64, size: bytes.len() as u64, ..output.span };
        self.read(element, &mut held)?;

        let key = self.buffers.key(output.span.buffer);
        let debugger = &mut *self.debugger.borrow_mut();
        let dispatches = debugger.dispatches();
        let Some(flow) = &mut debugger.flow else { return Ok(()) };
        let write = flow.last_write(key, bytes.clone());
        let offsets = flow.inputs(key, bytes).filter(|it| count_indexes(it) <= MAX_INDEXES);
        let writer = write.as_ref().and_then(|write| write.shader.as_ref());
        let (Some(write), Some(offsets)) = (&write, offsets) else {
            self.writer_to_follow = writer.map(|writer| writer.workgroup);
            let why = "the case is too large to follow its data; use a smaller one";
            self.case.not_shown.insert(OPTION.into(), why.into());
            return Ok(());
        };

        let namer = Namer { buffers: &self.buffers, labels: &self.labels };
        let keys = || offsets.iter().map(|&(key, _)| key);
        let shapes = keys().map(|key| (namer.name(key).clone(), namer.shape(flow, key)));
        // `check` also names the inputs that the element should have used.
        let is_checked = self.settings.debug.flow == Some(FlowRequest::FirstWrong);
        let stated = self.labels.shapes.iter().filter(|(_, shape)| is_checked && shape.len() > 1);
        let shapes = shapes.chain(stated.map(|(name, shape)| (name.clone(), shape.clone())));
        let name_in_shader = |key| {
            let binding = namer.name(key);
            let array = flow.shader_view(key).array.clone();
            let is_same_scalar = flow.shader_view(key).scalar.map(|it| it.size() as u64)
                == Some(namer.scalar_size(flow, key));
            (
                binding.clone(),
                array.filter(|_| is_same_scalar).unwrap_or(format!("binding {binding}")),
            )
        };
        let names = keys().chain([key]).filter(|_| !self.labels.bindings.is_empty());
        let line = writer.map(|ShaderWrite { line, .. }| line);
        self.case.explanation = Some(Explanation {
            output: output.name.into(),
            index,
            value: output.scalar.show(output.scalar.decode(&held)),
            written_by: write.by,
            file: line.map(|line| line.file.clone()),
            line: line.and_then(|line| line.number),
            source: line.and_then(|line| self.kernels.source_line(&line.file, line.number?)),
            invocation: writer.map(|writer| writer.invocation),
            workgroup: writer.map(|writer| writer.workgroup.id),
            dispatch: writer.map(|writer| writer.workgroup.dispatch),
            dispatches,
            inputs: namer.inputs(flow, &offsets),
            shapes: shapes.chain([(output.name.into(), output.shape.clone())]).collect(),
            names: names.map(name_in_shader).collect(),
        });
        Ok(())
    }

    /// Lists the inputs of every element of an output, unless that is past a limit.
    fn list_sources(&mut self, output: &OutputArray) -> Outcome<()> {
        let key = self.buffers.key(output.span.buffer);
        let namer = Namer { buffers: &self.buffers, labels: &self.labels };
        let Some(flow) = &mut self.debugger.borrow_mut().flow else { return Ok(()) };
        let mut listed = 0;
        let of_element = |index| {
            let offsets = flow.inputs(key, Self::bytes_of(output, index))?;
            listed += count_indexes(&offsets).max(1);
            (listed <= MAX_INDEXES && flow.visits() <= MAX_VISITS)
                .then(|| namer.inputs(flow, &offsets))
        };
        let count = output.shape.iter().product();
        if count <= MAX_LISTED_ELEMENTS as u64
            && let Some(sources) = (0..count).map(of_element).collect()
        {
            self.case.sources.entry(output.name.into()).or_insert(sources);
        }
        Ok(())
    }

    /// Says why a case has not explained the element that was asked for.
    pub(super) fn note_missing_explanation(&mut self, has_ended: bool) {
        let Some(FlowRequest::Element { buffer, .. }) = &self.settings.debug.flow else { return };
        if self.case.explanation.is_some() || self.case.not_shown.contains_key(OPTION) {
            return;
        }
        if has_ended {
            self.case
                .not_shown
                .insert(OPTION.into(), format!("the case does not check `{buffer}`"));
        } else {
            // What has stopped the case matters more, so this is no refusal.
            self.case.add_note(format!("{OPTION} needs a case that runs to its end"));
        }
    }

    /// Gives the type by which shaders have used a buffer, if the case follows data.
    pub fn scalar_in_shader(&self, span: Span) -> Option<Scalar> {
        self.debugger.borrow().flow.as_ref()?.shader_view(self.buffers.key(span.buffer)).scalar
    }

    /// Notes that what the host has just written is a copy of another range, and so no new input.
    pub fn follow_cpu_copy(&self, from: Span, to: Span) {
        if let Some(flow) = &mut self.debugger.borrow_mut().flow {
            let bytes = from.offset as usize..(from.offset + from.size) as usize;
            let [source, target] = [from, to].map(|span| self.buffers.key(span.buffer));
            flow.copy(source, bytes, target, to.offset as usize);
        }
    }

    /// Makes this run follow the data of one workgroup alone.
    pub fn follow_only(&self, workgroup: Workgroup) {
        self.debugger.borrow_mut().flow.iter_mut().for_each(|flow| flow.follow_only(workgroup));
    }
}
