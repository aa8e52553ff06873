//! Kernels, commands, recorded lists and their fences.

use std::ffi::CString;
use std::marker::PhantomData;

use vklab_abi as abi;

use crate::host::{Host, c_text, call, struct_size};
use crate::{Buffer, Element, Number, Result};

/// Where a list runs. On a device with no separate transfer queue, the two are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Queue {
    /// This queue takes every command.
    Compute = abi::COMPUTE,
    /// This queue takes only copies and fills.
    Transfer = abi::TRANSFER,
}

/// A shader, specialized and compiled for one device.
#[derive(Clone, Copy)]
pub struct Kernel<'c> {
    handle: abi::Kernel,
    /// The workgroup size that the shader ended up with.
    pub workgroup: [usize; 3],
    case: PhantomData<Host<'c>>,
}

impl<'c> Kernel<'c> {
    pub(crate) fn new(
        host: Host<'c>,
        device: u32,
        shader: &str,
        specs: &[(u32, Number)],
        wave_size: Option<u32>,
    ) -> Result<Self> {
        let shader = c_text(shader);
        let specs: Vec<_> =
            specs.iter().map(|&(id, value)| abi::Spec { id, value: value.0 }).collect();
        let desc = abi::KernelDesc {
            struct_size: struct_size::<abi::KernelDesc>(),
            device,
            shader: shader.as_ptr(),
            specs: specs.as_ptr(),
            spec_count: specs.len() as u32,
            wave_size: wave_size.unwrap_or(0),
        };
        let mut handle = 0;
        let mut workgroup = [0; 3];
        // SAFETY: the description, all that it points to and both results outlive the call.
        unsafe { call!(host, kernel, &desc, &mut handle, workgroup.as_mut_ptr()) }?;
        Ok(Self { handle, workgroup: workgroup.map(|edge| edge as usize), case: PhantomData })
    }

    /// A dispatch of so many workgroups, in one to three dimensions.
    pub fn dispatch<const N: usize>(&self, groups: [usize; N]) -> Dispatch<'c> {
        const { assert!(1 <= N && N <= 3) };
        // No device takes `u32::MAX` and more, so the host refuses a count that was cut.
        let count =
            |axis| groups.get(axis).map_or(1, |&n: &usize| n.try_into().unwrap_or(u32::MAX));
        let mut command = Command::plain(abi::DISPATCH);
        command.fields.kernel = self.handle;
        command.fields.groups = [0, 1, 2].map(count);
        Dispatch(command)
    }

    /// A dispatch of just enough workgroups for so many invocations.
    pub fn cover<const N: usize>(&self, invocations: [usize; N]) -> Dispatch<'c> {
        self.dispatch::<N>(std::array::from_fn(|i| invocations[i].div_ceil(self.workgroup[i])))
    }
}

/// A dispatch that is being given its buffers and push constants.
#[derive(Clone)]
pub struct Dispatch<'c>(Command<'c>);

impl<'c> Dispatch<'c> {
    /// Gives the shader a buffer on descriptor set 0.
    pub fn bind<T: Element>(mut self, binding: u32, buffer: Buffer<'c, T>) -> Self {
        self.0.bindings.push(abi::Binding { binding, range: buffer.range });
        self
    }

    /// Sets a member of the push-constant block. Repeat the name to fill a vector or an array.
    pub fn push(mut self, member: &str, value: impl Into<Number>) -> Self {
        self.0.push.push((c_text(member), value.into()));
        self
    }
}

impl<'c> From<Dispatch<'c>> for Command<'c> {
    fn from(dispatch: Dispatch<'c>) -> Self {
        dispatch.0
    }
}

/// One step of a list. See also [`Kernel::dispatch`], [`Buffer::copy_to`] and [`Buffer::fill`].
#[derive(Clone)]
pub struct Command<'c> {
    fields: abi::Command,
    bindings: Vec<abi::Binding>,
    push: Vec<(CString, Number)>,
    case: PhantomData<Host<'c>>,
}

impl Command<'_> {
    /// Later commands wait for earlier ones, and see what they wrote.
    pub fn barrier() -> Self {
        Self::plain(abi::BARRIER)
    }

    /// Notes the time at which all earlier commands have ended. See [`Fence::timestamps`].
    pub fn timestamp() -> Self {
        Self::plain(abi::TIMESTAMP)
    }

    fn plain(kind: u32) -> Self {
        let struct_size = struct_size::<abi::Command>();
        let fields = abi::Command { struct_size, kind, ..Default::default() };
        Self { fields, bindings: Vec::new(), push: Vec::new(), case: PhantomData }
    }

    fn transfer(kind: u32, from: abi::Range, to: abi::Range, value: u32) -> Self {
        let plain = Self::plain(kind);
        Self { fields: abi::Command { from, to, value, ..plain.fields }, ..plain }
    }
}

impl<'c, T: Element> Buffer<'c, T> {
    /// A command that copies this range to another of the same length.
    pub fn copy_to(self, to: Self) -> Command<'c> {
        Command::transfer(abi::COPY, self.range, to.range, 0)
    }

    /// A command that fills this range with a 32-bit word.
    pub fn fill(self, value: u32) -> Command<'c> {
        Command::transfer(abi::FILL, abi::Range::default(), self.range, value)
    }
}

/// Recorded commands. A list can be submitted any number of times, also while it is in flight.
#[derive(Clone, Copy)]
pub struct List<'c> {
    host: Host<'c>,
    pub(crate) handle: abi::List,
    timestamps: usize,
}

impl<'c> List<'c> {
    pub(crate) fn new(
        host: Host<'c>,
        device: u32,
        queue: Queue,
        commands: &[Command],
    ) -> Result<Self> {
        let named = |(member, value): &(CString, Number)| abi::Push {
            member: member.as_ptr(),
            value: value.0,
        };
        let pushes: Vec<Vec<_>> =
            commands.iter().map(|command| command.push.iter().map(named).collect()).collect();
        let fields: Vec<_> = std::iter::zip(commands, &pushes)
            .map(|(command, push)| abi::Command {
                bindings: command.bindings.as_ptr(),
                binding_count: command.bindings.len() as u32,
                push: push.as_ptr(),
                push_count: push.len() as u32,
                ..command.fields
            })
            .collect();
        let count = fields.len() as u32;
        let mut handle = 0;
        // SAFETY: the commands, all that they point to and the result outlive the call.
        unsafe { call!(host, record, device, queue as u32, fields.as_ptr(), count, &mut handle) }?;
        let timestamps = fields.iter().filter(|command| command.kind == abi::TIMESTAMP).count();
        Ok(Self { host, handle, timestamps })
    }

    /// Submits the list to start after other submits. For a fence of another device, this call
    /// itself blocks until the fence signals.
    ///
    #[doc = concat!("```\n", include_str!("../examples/pipeline.rs"), "```")]
    pub fn submit(&self, after: &[Fence]) -> Result<Fence<'c>> {
        let waits: Vec<_> = after.iter().map(|fence| fence.handle).collect();
        let count = waits.len() as u32;
        let mut handle = 0;
        // SAFETY: the fences and the result outlive the call.
        unsafe { call!(self.host, submit, self.handle, waits.as_ptr(), count, &mut handle) }?;
        Ok(Fence { list: *self, handle })
    }

    /// Submits the list, and waits for it.
    pub fn run(&self) -> Result {
        self.submit(&[])?.wait()
    }
}

/// The end of one submit.
#[derive(Clone, Copy)]
pub struct Fence<'c> {
    list: List<'c>,
    handle: abi::Fence,
}

impl Fence<'_> {
    /// Waits. Afterwards the CPU, and later submits, see what the list wrote.
    pub fn wait(&self) -> Result {
        // SAFETY: the service takes only a handle.
        unsafe { call!(self.list.host, wait, self.handle) }
    }

    /// Waits, then gives each timestamp of the list in seconds since its first. Read them before
    /// submitting the list again.
    pub fn timestamps(&self) -> Result<Vec<f64>> {
        let mut seconds = vec![0.0; self.list.timestamps];
        let count = seconds.len() as u32;
        // SAFETY: `seconds` has room for `count` values.
        unsafe { call!(self.list.host, timestamps, self.handle, seconds.as_mut_ptr(), count) }?;
        Ok(seconds)
    }
}
