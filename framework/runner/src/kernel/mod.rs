//! `vklab kernel`: one shader, run without a lab.

#![forbid(unsafe_code)]

pub mod arguments;
mod array;
mod npy;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_device::{BufferDesc, Number, Placement, Queue};
use vklab_results::{ParamValue, Params};
use vklab_shader::{Includes, Interface};

pub(crate) use self::array::Array;
pub(crate) use self::array::Fill;
pub use self::array::Source;
use crate::host::{self, NewBuffer, Outcome, Role, Session, Span, Step, Subject, Work};
use crate::lab::ShaderFile;
use crate::{Error, Result};

const PREVIEW: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelJob {
    pub file: PathBuf,
    pub include: Vec<PathBuf>,
    pub groups: [u32; 3],
    pub buffers: Vec<(u32, Source)>,
    pub placement: Placement,
    /// A name is repeated for each component.
    pub push: Vec<(String, Number)>,
    pub specs: Vec<(u32, Number)>,
    pub saves: Vec<(u32, PathBuf)>,
}

fn check_file(path: &Path) -> Result<()> {
    match path.is_file() {
        true => Ok(()),
        false => Err(Error::Usage(format!("{}: there is no such file", path.display()))),
    }
}

pub(crate) fn check_shader_paths(file: &Path, include: &[PathBuf]) -> Result<()> {
    match include.iter().find(|folder| !folder.is_dir()) {
        Some(missing) => {
            Err(Error::Usage(format!("-I {}: there is no such folder", missing.display())))
        }
        None => check_file(file),
    }
}

impl KernelJob {
    /// Refuses what needs no device to be seen as wrong.
    pub(crate) fn check(&self, devices: usize) -> Result<()> {
        let refuse = |message: String| Err(Error::Usage(message));
        check_shader_paths(&self.file, &self.include)?;
        self.buffers
            .iter()
            .filter_map(|(_, source)| source.path())
            .try_for_each(|path| check_file(path))?;
        for (place, (binding, _)) in self.buffers.iter().enumerate() {
            if self.buffers[..place].iter().any(|(earlier, _)| earlier == binding) {
                return refuse(format!("--buffer gives binding {binding} twice"));
            }
        }
        for (binding, path) in &self.saves {
            if !self.buffers.iter().any(|(given, _)| given == binding) {
                return refuse(format!(
                    "--save {binding}={}: no --buffer gives binding {binding}",
                    path.display()
                ));
            }
            if path
                .parent()
                .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
            {
                return refuse(format!(
                    "--save {binding}={}: its folder does not exist",
                    path.display()
                ));
            }
        }
        if devices > 1 && !self.saves.is_empty() {
            return refuse(
                "--save needs one --device, or each would overwrite the last one's file".into(),
            );
        }
        Ok(())
    }

    pub(crate) fn params(&self) -> Params {
        let groups = self.groups.map(|count| count.to_string()).join(",");
        Params::from([("groups".into(), ParamValue::Text(groups))])
    }

    /// A file that cannot be read or written is the outer error.
    pub(crate) fn run(&self, session: &RefCell<Session>) -> Result<Outcome<()>> {
        let limit = session.borrow().conditions.memory_limit;
        let arrays = self.buffers.iter().map(|(_, source)| source.open(limit));
        let mut arrays = arrays.collect::<std::result::Result<Vec<_>, _>>()?;
        let outcome = self.dispatch(session, &mut arrays);
        if outcome.is_ok() {
            for ((binding, _), array) in self.buffers.iter().zip(&arrays) {
                self.saves
                    .iter()
                    .filter(|(saved, _)| saved == binding)
                    .try_for_each(|(_, path)| array.save(path))?;
            }
        }
        Ok(outcome)
    }

    /// Leaves the results in the arrays that are to be saved.
    fn dispatch(&self, cell: &RefCell<Session>, arrays: &mut [Array]) -> Outcome<()> {
        let mut session = cell.borrow_mut();
        let file = ShaderFile {
            path: self.file.clone(),
            includes: Includes { folders: self.include.clone(), confined_to: None },
            withheld: false,
        };
        let (kernel, interface) = session.create_kernel(0, &file, &self.specs, None)?;
        interface.check_declared(&self.push, &self.specs)?;

        let (mut bindings, mut resets) = (Vec::new(), Vec::new());
        for ((binding, _), array) in self.buffers.iter().zip(&mut *arrays) {
            bindings.push((
                *binding,
                self.upload(&mut session, &interface, *binding, array, &mut resets)?,
            ));
        }
        let dispatch = Step::Dispatch {
            kernel,
            groups: self.groups,
            bindings: bindings.clone(),
            push: self.push.clone(),
        };
        let list = session.record(0, Queue::Compute, &[dispatch])?;
        let reset_list =
            (!resets.is_empty()).then(|| session.record(0, Queue::Compute, &resets)).transpose()?;
        drop(session);

        let mut reset =
            reset_list.map(|list| move || cell.borrow_mut().submit(list, &[]).map(drop));
        let reset = reset.as_mut().map(|reset| reset as _);
        host::measure(
            cell,
            Work { subject: Subject::List(list), reset, phase: None, bytes: 0, flops: 0 },
        )?;

        let mut session = cell.borrow_mut();
        if interface.has_loops
            && session.info(0)?.stops_long_loops()
            && !session.conditions.cross_check
        {
            let note = "lavapipe 22 silently stops a shader's loops after 65,535 steps; --cross-check tells whether these get there";
            session.case.add_note(note.into());
        }
        let mut digest =
            (session.conditions.cross_check && session.is_model()).then(blake3::Hasher::new);
        for ((binding, span), array) in bindings.into_iter().zip(arrays) {
            if let Some(declared) = interface
                .buffers
                .iter()
                .find(|declared| declared.binding == binding && declared.writable)
            {
                let mut start =
                    vec![0; array.size().min((PREVIEW * array.scalar.size()) as u64) as usize];
                session.read(Span { size: start.len() as u64, ..span }, &mut start)?;
                session.case.add_note(format!(
                    "binding {binding} (`{}`) holds {}",
                    declared.name,
                    array.preview(&start)
                ));
            }
            if digest.is_some() || self.saves.iter().any(|(saved, _)| *saved == binding) {
                array.bytes.resize(array.size() as usize, 0);
                session.read(span, &mut array.bytes)?;
                digest.as_mut().map(|digest| digest.update(&array.bytes));
            }
        }
        session.case.digest = digest.map(|digest| digest.finalize().to_hex()[..16].into());
        Ok(())
    }

    /// Makes a binding's buffer. One that the shader may change gets a twin to be reset from, so
    /// that every sample does the same work.
    fn upload(
        &self,
        session: &mut Session,
        interface: &Interface,
        binding: u32,
        array: &mut Array,
        resets: &mut Vec<Step>,
    ) -> Outcome<Span> {
        let writable = interface
            .buffers
            .iter()
            .any(|declared| declared.binding == binding && declared.writable);
        let role = match (writable, array.fill) {
            (_, Some(Fill::Uninit)) => Role::Out,
            (true, _) => Role::InOut,
            (false, _) => Role::In,
        };
        // A .bin file has neither a stride nor a type.
        let mistyped = array.stride.and_then(|_| interface.check_type(binding, array.scalar));
        session.case.add_findings(mistyped);
        let (size, stride, name) = (array.size(), array.stride, format!("buffer {binding}"));
        let create = |session: &mut Session, name, role| {
            let desc = BufferDesc { name, size, placement: self.placement, overcommit: false };
            session
                .create_buffer(NewBuffer { device: 0, desc, role, stride, sharing: None })
                .map(Span::all)
        };
        let buffer = create(session, name.clone(), role)?;
        if role == Role::Out {
            return Ok(buffer);
        }
        let bytes = array.take_bytes(session.conditions.seed, &name);
        session.write(buffer, &bytes)?;
        if role == Role::InOut && !session.conditions.timing.once && !session.is_model() {
            let twin = create(session, format!("{name}, as it starts"), Role::In)?;
            session.write(twin, &bytes)?;
            resets.push(Step::Copy { from: twin, to: buffer });
        }
        Ok(buffer)
    }
}
