//! Making a plan's buffers, within the manifest's bounds.

use vklab_device::{BufferDesc, Bytes, Placement, Sharing};
use vklab_lab::data::{Array, ArraySource, Fill};
use vklab_lab::plan::section::GivenBuffer;
use vklab_lab::plan::syntax::{Buffer, Plan};
use vklab_worker::PlanJob;

use super::expand::Expansion;
use super::manifest_fault;
use crate::session::{NewBuffer, Outcome, Role, Span};

const MAX_BUFFERS: usize = 64;

pub(super) struct Made {
    pub name: String,
    pub size: u64,
    /// By device. A shared buffer has one on each.
    pub handles: Vec<Option<usize>>,
    pub home: usize,
    pub placement: Placement,
}

impl Made {
    pub fn all(&self) -> Span {
        Span::all(self.handles[self.home].unwrap_or_default())
    }
}

/// The data of each given buffer, in their order.
pub(super) fn data(job: &PlanJob, seed: u64, limit: u64) -> Outcome<Vec<Array>> {
    let mut scope = job.problem.scope(&job.params).map_err(manifest_fault)?;
    let mut array = |(name, given): (&String, &GivenBuffer)| {
        let source = match (&given.file, &given.count) {
            (Some(file), _) => ArraySource::File(job.folder.join(file)),
            (None, count) => {
                let count = count.as_ref().map_or(Ok(0), |count| scope.size(count));
                let count = count.map_err(|error| error.to_string())?;
                ArraySource::Generated {
                    scalar: given.scalar,
                    count,
                    fill: given.fill.unwrap_or(Fill::Uninit),
                }
            }
        };
        let mut array = source.open(limit).map_err(|error| error.to_string())?;
        if array.stride.is_some() && array.scalar != given.scalar {
            return Err(format!(
                "the file of `{name}` holds {}, not {}",
                array.scalar, given.scalar
            ));
        }
        if array.shape.iter().product::<u64>() > limit / 8 {
            return Err(format!("`{name}` is too large for the case's memory (--memory-limit)"));
        }
        array.bytes = if given.has_data() { array.take_bytes(seed, name) } else { Vec::new() };
        Ok(array)
    };
    job.problem.given.iter().map(|given| array(given).map_err(manifest_fault)).collect()
}

impl Expansion<'_, '_> {
    /// The given buffers come first.
    pub(super) fn make_buffers(&mut self, plan: &Plan, data: &[Array]) -> Outcome<()> {
        let (problem, mut wanted) = (&self.job.problem, Vec::new());
        for ((name, given), array) in problem.given.iter().zip(data) {
            self.keys = vec!["buffers".into(), name.clone()];
            let placement = self.placement_of_given(given, plan.buffers.get(name))?;
            let role = match (self.job.outputs.contains_key(name), given.has_data()) {
                (true, true) => Role::InOut,
                (true, false) => Role::Out,
                (false, true) => Role::In,
                (false, false) => Role::Scratch,
            };
            let desc =
                BufferDesc { name: name.clone(), size: array.size(), placement, overcommit: false };
            wanted.push(NewBuffer {
                device: given.device,
                desc,
                role,
                stride: None,
                sharing: None,
            });
        }
        for (name, buffer) in
            plan.buffers.iter().filter(|(name, _)| !problem.given.contains_key(*name))
        {
            self.keys = vec!["buffers".into(), name.clone()];
            if wanted.len() == MAX_BUFFERS {
                return Err(self.refuse(format!("a plan has at most {MAX_BUFFERS} buffers")));
            }
            wanted.push(self.own_buffer(name, buffer)?);
        }
        self.check_limits(&wanted)?;

        for (index, mut new) in wanted.into_iter().enumerate() {
            let (name, size, home, is_shared) =
                (new.desc.name.clone(), new.desc.size, new.device, new.sharing.is_some());
            self.keys = vec!["buffers".into(), name.clone()];
            self.evaluate(|scope| scope.add_buffer(&name))?;
            if !self.is_bounded {
                new.desc.name = format!("reference's {name}");
            }
            let placement = new.desc.placement;
            let made = self.session.create_buffer(new).map_err(|stop| self.blame(stop))?;
            if let Some(array) = data.get(index).filter(|array| !array.bytes.is_empty()) {
                self.session.write(Span::all(made), &array.bytes)?;
            }
            let handles =
                (0..self.session.conditions.devices.len()).map(|device| match device == home {
                    true => Ok(Some(made)),
                    false => is_shared.then(|| self.session.share(made, device)).transpose(),
                });
            let handles = handles.collect::<Outcome<_>>()?;
            self.buffers.push(Made { name, size, handles, home, placement });
        }
        Ok(())
    }

    fn placement(&mut self, buffer: Option<&Buffer>) -> Outcome<Option<Placement>> {
        let names = Placement::ALL.map(Placement::name);
        let text = buffer.and_then(|buffer| buffer.placement.as_ref());
        text.map(|text| {
            Ok(Placement::ALL[self.evaluate(|scope| scope.choice("placement", text, &names))?])
        })
        .transpose()
    }

    fn placement_of_given(
        &mut self,
        given: &GivenBuffer,
        buffer: Option<&Buffer>,
    ) -> Outcome<Placement> {
        if buffer
            .is_some_and(|buffer| buffer.size.is_some() || buffer.device.is_some() || buffer.shared)
        {
            return Err(
                self.refuse("the lab gives this buffer, so a plan can only place it".into())
            );
        }
        match (given.placement, self.placement(buffer)?) {
            (Some(fixed), Some(chosen)) if fixed != chosen => Err(self.refuse(format!(
                "the lab keeps this buffer in `{fixed}`; copy it to a buffer of the plan's own"
            ))),
            (fixed, chosen) => Ok(fixed.or(chosen).unwrap_or(Placement::Device)),
        }
    }

    fn own_buffer(&mut self, name: &str, buffer: &Buffer) -> Outcome<NewBuffer> {
        let Some(size) = &buffer.size else {
            let given = vklab_files::unknown("given buffer", name, self.job.problem.given.keys());
            return Err(self.refuse(format!("a buffer of the plan's own needs a `size` ({given})")));
        };
        let (size, device) =
            (self.evaluate(|scope| scope.size(size))?, self.device(buffer.device.as_ref())?);
        let placement = match (buffer.shared, self.placement(Some(buffer))?) {
            (true, None | Some(Placement::HostCached)) => Placement::HostCached,
            (true, Some(_)) => {
                return Err(self.refuse("a shared buffer is always `host-cached`".into()));
            }
            (false, placement) => placement.unwrap_or(Placement::Device),
        };
        let desc = BufferDesc { name: name.into(), size, placement, overcommit: false };
        Ok(NewBuffer {
            device,
            desc,
            role: Role::Scratch,
            stride: None,
            sharing: buffer.shared.then_some(Sharing::Host),
        })
    }

    fn check_limits(&mut self, wanted: &[NewBuffer]) -> Outcome<()> {
        let (problem, is_bounded) = (&self.job.problem, self.is_bounded);
        let in_vram =
            |new: &NewBuffer| matches!(new.desc.placement, Placement::Device | Placement::Bar);
        let devices = 0..self.session.conditions.devices.len();
        let on = |device| {
            Vec::from_iter(wanted.iter().filter(|new| new.device == device && in_vram(new)))
        };
        let own_in_host =
            Vec::from_iter(wanted[problem.given.len()..].iter().filter(|new| !in_vram(new)));
        let pools = devices.flat_map(|device| {
            let in_window =
                on(device).into_iter().filter(|new| new.desc.placement == Placement::Bar);
            [
                ("VRAM", &problem.limits.vram, on(device)),
                ("the BAR window", &problem.limits.bar, in_window.collect()),
            ]
        });
        self.keys = vec!["buffers".into()];
        for (what, limit, buffers) in
            pools.chain([("host memory", &problem.limits.host, own_in_host)])
        {
            let Some(limit) = limit.as_ref().filter(|_| is_bounded) else { continue };
            let limit = self.scope.size(limit).map_err(manifest_fault)?;
            let total = buffers.iter().map(|new| new.desc.size).fold(0, u64::saturating_add);
            if total > limit {
                let names =
                    Vec::from_iter(buffers.iter().map(|new| format!("`{}`", new.desc.name)))
                        .join(", ");
                let (total, limit) = (Bytes(total).exact(), Bytes(limit).exact());
                return Err(self.refuse(format!(
                    "the plan takes {total} of {what} for {names}, and the lab allows {limit}"
                )));
            }
        }
        Ok(())
    }
}
