//! Making a plan's buffers, within the manifest's limits.

use vklab_device::{BufferDesc, Bytes, Placement, Sharing};
use vklab_lab::data::Array;
use vklab_lab::plan::section::GivenBuffer;
use vklab_lab::plan::syntax::{Buffer, Plan, Text};

use super::reader::{PlanReader, Purpose, manifest_fault};
use crate::error::Outcome;
use crate::session::{NewBuffer, Role, Session, Span};

const MAX_BUFFERS: usize = 64;

/// A buffer of a plan, once it is made.
pub(super) struct PlanBuffer {
    pub name: String,
    pub size: u64,
    /// This has the buffer's handle on each device. Only a shared buffer has one on all of them.
    pub handles: Vec<Option<usize>>,
    /// The buffer was made on this device.
    pub device: usize,
    pub placement: Placement,
}

impl PlanBuffer {
    pub fn all(&self) -> Span {
        Span::all(self.handles[self.device].expect("a buffer has a handle on its own device"))
    }
}

/// Makes the buffers that the lab gives, and after them the plan's own.
pub(super) fn make(
    reader: &mut PlanReader,
    session: &mut Session,
    plan: &Plan,
    inputs: &[Array],
) -> Outcome<Vec<PlanBuffer>> {
    let given = &reader.job.section.given;
    let mut wanted = Vec::new();
    for ((name, given), array) in given.iter().zip(inputs) {
        go_to(reader, name);
        wanted.push(given_buffer(reader, name, given, array, plan.buffers.get(name))?);
    }
    for (name, buffer) in plan.buffers.iter().filter(|(name, _)| !given.contains_key(*name)) {
        go_to(reader, name);
        if wanted.len() == MAX_BUFFERS {
            return Err(reader.refuse(format!("a plan has at most {MAX_BUFFERS} buffers")));
        }
        wanted.push(own_buffer(reader, name, buffer)?);
    }
    if reader.purpose == Purpose::Measured {
        check_limits(reader, &wanted, session.devices().count())?;
    }
    let wanted = wanted.into_iter().enumerate();
    wanted.map(|(index, new)| create(reader, session, new, inputs.get(index))).collect()
}

fn go_to(reader: &mut PlanReader, buffer: &str) {
    reader.keys = vec!["buffers".into(), buffer.into()];
}

fn create(
    reader: &mut PlanReader,
    session: &mut Session,
    mut new: NewBuffer,
    input: Option<&Array>,
) -> Outcome<PlanBuffer> {
    let BufferDesc { name, size, placement, .. } = new.desc.clone();
    let NewBuffer { device, sharing, .. } = new;
    go_to(reader, &name);
    reader.evaluate(|scope| scope.add_buffer(&name))?;
    if reader.purpose == Purpose::Reference {
        new.desc.name = format!("reference's {name}");
    }
    let handle = session.create_buffer(new).map_err(|error| reader.blame(error))?;
    if let Some(input) = input.filter(|input| !input.bytes.is_empty()) {
        session.write(Span::all(handle), &input.bytes)?;
    }
    let handles = (0..session.devices().count()).map(|other| match other == device {
        true => Ok(Some(handle)),
        false => sharing.map(|_| session.share(handle, other)).transpose(),
    });
    Ok(PlanBuffer { name, size, handles: handles.collect::<Outcome<_>>()?, device, placement })
}

fn chosen_placement(reader: &mut PlanReader, buffer: &Buffer) -> Outcome<Option<Placement>> {
    let Some(text) = &buffer.placement else { return Ok(None) };
    let names = Placement::ALL.map(Placement::name);
    Ok(Some(Placement::ALL[reader.evaluate(|scope| scope.choice("placement", text, &names))?]))
}

/// `in_plan` is what the plan says about a buffer that the lab gives.
fn given_buffer(
    reader: &mut PlanReader,
    name: &str,
    given: &GivenBuffer,
    input: &Array,
    in_plan: Option<&Buffer>,
) -> Outcome<NewBuffer> {
    if in_plan.is_some_and(|it| it.size.is_some() || it.device.is_some() || it.shared) {
        return Err(reader.refuse("the lab gives this buffer, so a plan can only place it"));
    }
    let chosen = in_plan.map_or(Ok(None), |buffer| chosen_placement(reader, buffer))?;
    let placement = match (given.placement, chosen) {
        (Some(fixed), Some(chosen)) if fixed != chosen => {
            return Err(reader.refuse(format!(
                "the lab keeps this buffer in `{fixed}`; copy it to a buffer of the plan's own"
            )));
        }
        (fixed, chosen) => fixed.or(chosen).unwrap_or(Placement::Device),
    };
    let role = match (reader.job.outputs.contains_key(name), given.has_data()) {
        (true, true) => Role::InOut,
        (true, false) => Role::Out,
        (false, true) => Role::In,
        (false, false) => Role::Scratch,
    };
    let desc = BufferDesc { name: name.into(), size: input.size(), placement, overcommit: false };
    Ok(NewBuffer {
        device: given.device,
        desc,
        role,
        stride: None,
        scalar: Some(given.scalar),
        sharing: None,
    })
}

fn own_buffer(reader: &mut PlanReader, name: &str, buffer: &Buffer) -> Outcome<NewBuffer> {
    let Some(size) = &buffer.size else {
        let given = vklab_files::unknown("given buffer", name, reader.job.section.given.keys());
        return Err(reader.refuse(format!("a buffer of the plan's own needs a `size` ({given})")));
    };
    let size = reader.size(size)?;
    let device = reader.device(buffer.device.as_ref())?;
    let placement = match (buffer.shared, chosen_placement(reader, buffer)?) {
        (true, None | Some(Placement::HostCached)) => Placement::HostCached,
        (true, Some(_)) => return Err(reader.refuse("a shared buffer is always `host-cached`")),
        (false, placement) => placement.unwrap_or(Placement::Device),
    };
    Ok(NewBuffer {
        device,
        desc: BufferDesc { name: name.into(), size, placement, overcommit: false },
        role: Role::Scratch,
        stride: None,
        scalar: None,
        sharing: buffer.shared.then_some(Sharing::Host),
    })
}

/// The limits on VRAM and on the BAR window hold for each device. That on host memory leaves out the
/// buffers that the lab gives.
fn check_limits(reader: &mut PlanReader, wanted: &[NewBuffer], device_count: usize) -> Outcome<()> {
    let section = &reader.job.section;
    let limits = &section.limits;
    let in_bar = |new: &&NewBuffer| new.desc.placement == Placement::Bar;
    let in_vram = |new: &&NewBuffer| new.desc.placement == Placement::Device || in_bar(new);
    reader.keys = vec!["buffers".into()];
    for device in 0..device_count {
        let on_device = wanted.iter().filter(|new| new.device == device);
        check_limit(reader, "VRAM", &limits.vram, on_device.clone().filter(in_vram).collect())?;
        check_limit(reader, "the BAR window", &limits.bar, on_device.filter(in_bar).collect())?;
    }
    let own = wanted[section.given.len()..].iter();
    check_limit(reader, "host memory", &limits.host, own.filter(|new| !in_vram(new)).collect())
}

fn check_limit(
    reader: &mut PlanReader,
    memory: &str,
    limit: &Option<Text>,
    buffers: Vec<&NewBuffer>,
) -> Outcome<()> {
    let Some(limit) = limit else { return Ok(()) };
    let limit = reader.scope.size(limit).map_err(manifest_fault)?;
    let total = buffers.iter().map(|new| new.desc.size).fold(0, u64::saturating_add);
    if total <= limit {
        return Ok(());
    }
    let names = Vec::from_iter(buffers.iter().map(|new| format!("`{}`", new.desc.name)));
    Err(reader.refuse(format!(
        "the plan takes {} of {memory} for {}, and the lab allows {}",
        Bytes(total).exact(),
        names.join(", "),
        Bytes(limit).exact()
    )))
}
