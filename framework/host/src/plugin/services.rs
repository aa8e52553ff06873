//! The functions of the host's table. `vklab.h` says what each does.

use std::ffi::{c_char, c_void};
use std::ptr;

use vklab_abi::{self as abi, Host, Status};
use vklab_device::{Access, DeviceKind, Placement, Queue, Scalar};
use vklab_files::unknown;
use vklab_results::{Metric, MetricSource, ParamValue};

use super::context::{Context, handle, serve};
use super::extensions::extension;
use super::foreign::{self, choice, fill_sized, items, items_mut, put, sized, span, text};
use crate::session::{self, Outcome, Stop, Subject, Work};

type Text = *const c_char;

pub(super) fn table(context: &Context) -> Host {
    Host {
        abi_version: abi::ABI_VERSION,
        struct_size: size_of::<Host>() as u32,
        context: ptr::from_ref(context).cast_mut().cast(),
        extension,
        log,
        note,
        skip,
        fail,
        param_int,
        param_float,
        param_text,
        seed,
        random,
        device_count,
        device_info,
        require,
        heap_info,
        enable_peer_access,
        buffer,
        share,
        write,
        read,
        map,
        unmap,
        kernel,
        record,
        submit,
        wait,
        timestamps,
        measure,
        expect,
        metric,
    }
}

/// Defines a service that returns a status. Its body gives an [`Outcome`].
macro_rules! service {
    ($name:ident($context:ident, $host:ident $(, $argument:ident: $type:ty)*) $body:block) => {
        unsafe extern "C" fn $name($host: *const Host $(, $argument: $type)*) -> Status {
            // SAFETY: the plug-in passes its table, and pointers that are null or as `vklab.h` says.
            unsafe { serve($host, |$context| $body) }
        }
    };
}
pub(super) use service;

unsafe extern "C" fn log(_: *const Host, level: u32, message: Text) {
    // SAFETY: the plug-in passes a C string.
    let message = unsafe { text(message) }.unwrap_or("(a message that is not text)");
    match level {
        abi::LOG_WARN => tracing::warn!("plug-in: {message}"),
        abi::LOG_INFO => tracing::info!("plug-in: {message}"),
        _ => tracing::debug!("plug-in: {message}"),
    }
}

unsafe extern "C" fn seed(host: *const Host) -> u64 {
    let mut seed = 0;
    // SAFETY: the plug-in passes its table.
    unsafe { serve(host, |context| put(&mut seed, context.session().conditions.seed)) };
    seed
}

unsafe extern "C" fn device_count(host: *const Host) -> u32 {
    let mut count = 0;
    // SAFETY: the plug-in passes its table.
    unsafe {
        serve(host, |context| put(&mut count, context.session().conditions.devices.len() as u32))
    };
    count
}

fn param<'c, T>(
    context: &'c Context,
    name: &str,
    wanted: &str,
    read: impl Fn(&'c ParamValue) -> Option<T>,
) -> Outcome<T> {
    let params = &context.job.params;
    let value = params.get(name).ok_or_else(|| {
        Stop::misuse(format!("asks for an {}", unknown("parameter", name, params.keys())))
    })?;
    read(value).ok_or_else(|| {
        Stop::misuse(format!("reads `{name}` as {wanted}, but the manifest gives it another type"))
    })
}

service!(note(context, host, note: Text) {
    context.session().case.add_note(text(note)?.into());
    Ok(())
});

service!(skip(_context, host, reason: Text) { Err(Stop::Skip(text(reason)?.into())) });

service!(fail(_context, host, reason: Text) { Err(Stop::Fault(text(reason)?.into())) });

service!(param_int(context, host, name: Text, value: *mut i64) {
    let integer = |value: &ParamValue| match *value {
        ParamValue::Int(value) => Some(value),
        ParamValue::Bool(value) => Some(value.into()),
        _ => None,
    };
    put(value, param(context, text(name)?, "an integer", integer)?)
});

service!(param_float(context, host, name: Text, value: *mut f64) {
    put(value, param(context, text(name)?, "a float", ParamValue::as_f64)?)
});

service!(param_text(context, host, name: Text, value: *mut Text) {
    put(value, context.keep(&param(context, text(name)?, "text", |value| Some(value.to_string()))?))
});

service!(random(context, host, stream: Text, scalar: u32, first: u64, count: u64, elements: *mut c_void) {
    let scalar = choice("type", scalar, &Scalar::ALL)?;
    let bytes = items_mut(elements.cast(), foreign::byte_count(scalar, count)?)?;
    vklab_lab::data::random::fill(context.session().conditions.seed, text(stream)?, scalar, first, bytes);
    Ok(())
});

service!(device_info(context, host, device: u32, out: *mut abi::DeviceInfo) {
    let session = context.session();
    let info = session.info(device as usize)?;
    let kind = match info.kind {
        DeviceKind::Discrete => abi::DISCRETE,
        DeviceKind::Integrated => abi::INTEGRATED,
        DeviceKind::Software => abi::SOFTWARE,
        DeviceKind::Other => abi::OTHER,
    };
    fill_sized(out, &abi::DeviceInfo {
        struct_size: 0,
        kind,
        name: context.keep(&info.name),
        wave_size: info.wave_size,
        max_invocations: info.limits.workgroup_invocations,
        max_shared_bytes: info.limits.shared_bytes,
        max_groups: info.limits.workgroup_count,
        max_binding_bytes: info.limits.storage_binding_bytes,
        max_buffer_bytes: info.limits.buffer_bytes,
    })
});

service!(require(context, host, device: u32, feature: Text) {
    let feature = text(feature)?;
    let has_it = context.session().info(device as usize)?.has_feature(feature);
    has_it.then_some(()).ok_or_else(|| Stop::Unsupported(format!("the device lacks {feature}")))
});

service!(heap_info(context, host, device: u32, placement: u32, out: *mut abi::HeapInfo) {
    let (mut session, device) = (context.session(), device as usize);
    let (heap, room) = session.room(device, choice("placement", placement, &Placement::ALL)?)?;
    let size = session.info(device)?.heaps[heap].size;
    fill_sized(out, &abi::HeapInfo { struct_size: 0, heap: heap as u32, size, room })
});

service!(enable_peer_access(context, host) { context.session().open(true) });

service!(buffer(context, host, desc: *const abi::BufferDesc, out: *mut abi::Buffer) {
    put(out, 0)?;
    put(out, handle(context.session().create_buffer(foreign::new_buffer(desc)?)?))
});

service!(share(context, host, buffer: abi::Buffer, device: u32, out: *mut abi::Buffer) {
    put(out, 0)?;
    put(out, handle(context.session().share(context.index(buffer)?, device as usize)?))
});

service!(write(context, host, range: *const abi::Range, bytes: *const c_void) {
    let (mut session, span) = (context.session(), span(context, range)?);
    let bytes = items(bytes.cast(), session.size(span)?)?;
    session.write(span, bytes)
});

service!(read(context, host, range: *const abi::Range, bytes: *mut c_void) {
    let (mut session, span) = (context.session(), span(context, range)?);
    let bytes = items_mut(bytes.cast(), session.size(span)?)?;
    session.read(span, bytes)
});

service!(map(context, host, range: *const abi::Range, direction: u32, out: *mut *mut c_void) {
    if !(abi::READ..=abi::READ | abi::WRITE).contains(&direction) {
        return Err(Stop::misuse("maps a range with neither VKLAB_READ nor VKLAB_WRITE"));
    }
    let access = Access { read: direction & abi::READ != 0, write: direction & abi::WRITE != 0 };
    put(out, context.session().map(span(context, range)?, access)?.as_mut_ptr().cast())
});

service!(unmap(context, host, buffer: abi::Buffer) { context.session().unmap(context.index(buffer)?) });

service!(kernel(context, host, desc: *const abi::KernelDesc, out: *mut abi::Kernel, workgroup: *mut u32) {
    put(out, 0)?;
    let (desc, shaders) = (sized(desc)?, &context.job.shaders);
    let name = text(desc.shader)?;
    let file = shaders.get(name).ok_or_else(|| Stop::misuse(format!("asks for an {}", unknown("shader", name, shaders.keys()))))?;
    let specs = items(desc.specs, desc.spec_count as usize)?.iter();
    let specs = specs.map(|spec| Ok((spec.id, foreign::number(spec.value)?))).collect::<Outcome<Vec<_>>>()?;
    let wave_size = (desc.wave_size != 0).then_some(desc.wave_size);
    let (index, interface) = context.session().create_kernel(desc.device as usize, file, &specs, wave_size)?;
    put(workgroup.cast(), interface.desc.workgroup)?;
    put(out, handle(index))
});

service!(record(context, host, device: u32, queue: u32, commands: *const abi::Command, count: u32, out: *mut abi::List) {
    put(out, 0)?;
    let queue = choice("queue", queue, &[Queue::Compute, Queue::Transfer])?;
    let steps = foreign::steps(context, commands, count)?;
    put(out, handle(context.session().record(device as usize, queue, &steps)?))
});

service!(submit(context, host, list: abi::List, waits: *const abi::Fence, count: u32, out: *mut abi::Fence) {
    let waits = items(waits, count as usize)?.iter().map(|&fence| context.index(fence));
    let waits = waits.collect::<Outcome<Vec<_>>>()?;
    put(out, handle(context.session().submit(context.index(list)?, &waits)?))
});

service!(wait(context, host, fence: abi::Fence) { context.session().wait(context.index(fence)?) });

service!(timestamps(context, host, fence: abi::Fence, out: *mut f64, count: u32) {
    let seconds = context.session().timestamps(context.index(fence)?)?;
    if seconds.len() != count as usize {
        return Err(Stop::misuse(format!("asks for {count} timestamps of a list that has {}", seconds.len())));
    }
    items_mut(out, seconds.len())?.copy_from_slice(&seconds);
    Ok(())
});

service!(measure(context, host, work: *const abi::Work, seconds: *mut f64) {
    let work = sized(work)?;
    let closure = |callback: abi::Callback| move || context.outcome(callback(host, work.user));
    let (mut run, mut reset) = (work.run.map(closure), work.reset.map(closure));
    let subject = match &mut run {
        None => Subject::List(context.index(work.list)?),
        Some(run) if work.list == 0 => Subject::Closure(run),
        Some(_) => return Err(Stop::misuse("measures both a list and a callback")),
    };
    let reset = reset.as_mut().map(|reset| reset as _);
    let phase = (!work.phase.is_null()).then(|| text(work.phase)).transpose()?.map(String::from);
    put(seconds, session::measure(context.cell, Work { subject, reset, phase, bytes: work.bytes, flops: work.flops })?)
});

service!(expect(context, host, expectation: *const abi::Expectation) {
    let (given, outputs) = (sized(expectation)?, &context.job.outputs);
    let (name, scalar) = (text(given.output)?, choice("type", given.r#type, &Scalar::ALL)?);
    let output = outputs.get(name).ok_or_else(|| Stop::misuse(format!("checks an {}", unknown("output", name, outputs.keys()))))?;
    if output.scalar != scalar {
        return Err(Stop::misuse(format!("checks `{name}` as {scalar}, but the manifest says {}", output.scalar)));
    }
    let reference = items(given.reference.cast(), foreign::byte_count(scalar, given.count)?)?;
    context.session().expect(name, *output, span(context, &given.range)?, reference, given.columns)
});

service!(metric(context, host, name: Text, value: f64, unit: Text, source: u32) {
    let source = choice("source", source, &[MetricSource::Measured, MetricSource::Counted, MetricSource::Estimated, MetricSource::Spec])?;
    context.session().metric(text(name)?, Metric::new(value, text(unit)?, source))
});
