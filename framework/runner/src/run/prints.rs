//! A case's prints. They come from a second run, since the one that is counted, judged and timed has
//! none. Whatever happens in that run, the case keeps its status.

use std::io::Write;

use tempfile::NamedTempFile;
use vklab_debugger::Request;
use vklab_device::{Finding, FindingKind};
use vklab_lab::{Error, Result};
use vklab_results::{Case, Params, Run, Status};
use vklab_worker::{CaseRequest, PRINT_BUFFER_BYTES, Progress, Worker};

/// A case tells of so many mistakes that only its prints make.
const MAX_FINDINGS: usize = 3;
const USE_THE_MODEL: &str = "--device model:mi50 prints on the model";

/// Gives the validation layer's settings, each with its variable. Early layers read only a file of
/// settings, while in later ones the variables outrank any file that the user has.
fn layer_settings() -> [(&'static str, String); 5] {
    [
        ("VK_LAYER_PRINTF_BUFFER_SIZE", PRINT_BUFFER_BYTES.to_string()),
        ("VK_LAYER_PRINTF_TO_STDOUT", "false".into()),
        ("VK_LAYER_PRINTF_VERBOSE", "false".into()),
        ("VK_LAYER_ENABLE_MESSAGE_LIMIT", "false".into()),
        ("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0".into()),
    ]
}

/// Adds its prints to a case that has run as `request` says, if its shaders have any.
pub(crate) fn add(worker: &mut Worker, request: &CaseRequest, case: &mut Case) -> Result<()> {
    if !case.has_prints
        || case.status == Status::Skip
        || case.findings.iter().any(Finding::is_refusal)
    {
        return Ok(());
    }
    let has_driver = request.settings.devices.iter().any(|it| it.vulkan_index().is_some());
    // What has crashed or hung would do so again.
    if case.status == Status::Error {
        let advice = if has_driver { format!("; {USE_THE_MODEL}") } else { String::new() };
        case.print_notes.push(format!("a case that ends in an error prints nothing{advice}"));
        return Ok(());
    }
    let mut request = request.without_saves();
    request.settings.debug = Request { prints: true, ..Request::default() };
    request.settings.compiles = false;
    request.settings.cross_check = false;
    request.settings.timing.once = true;
    let printed = match has_driver {
        true => through_the_layer(worker, request, case),
        false => worker.run(request).map(Some),
    };
    match printed {
        Ok(Some(printed)) => take_prints(case, printed, has_driver),
        Ok(None) => {}
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(error) => case.print_notes.push(format!("the run that prints has failed: {error}")),
    }
    Ok(())
}

/// Runs a case in a worker of its own, whose validation layer prints. The worker that times cases
/// thus never has an instrumented kernel. Gives `None` if the layer is not installed.
fn through_the_layer(
    like: &mut Worker,
    request: CaseRequest,
    case: &mut Case,
) -> Result<Option<Case>> {
    if !like.installed()?.validation_layer {
        case.add_note(format!(
            "on Vulkan, debugPrintfEXT needs the Khronos validation layer, which is not installed; {USE_THE_MODEL}"
        ));
        return Ok(None);
    }
    let settings = layer_settings_file()
        .map_err(|error| Error::Machine(format!("cannot make a temporary file: {error}")))?;
    let mut worker = Worker::new(like.launch.settings, &Logged);
    worker.launch = like.launch.clone();
    worker.launch.settings.prints = true;
    let environment = &mut worker.launch.environment;
    environment.push(("VK_LAYER_SETTINGS_PATH", settings.path().into()));
    environment.extend(layer_settings().map(|(variable, value)| (variable, value.into())));
    case.add_note(
        "the prints come from a run of their own, through the validation layer; the times are those of the shader without its prints".into(),
    );
    worker.run(request).map(Some)
}

fn layer_settings_file() -> std::io::Result<NamedTempFile> {
    let mut file = NamedTempFile::with_prefix("vklab-")?;
    for (variable, value) in layer_settings() {
        let name = variable.trim_start_matches("VK_LAYER_").to_lowercase();
        writeln!(file, "khronos_validation.{name} = {value}")?;
    }
    Ok(file)
}

fn take_prints(case: &mut Case, printed: Case, has_driver: bool) {
    let Case { prints, prints_cut, print_notes: mut notes, findings, reason, .. } = printed;
    let is_new = |found: &&Finding| {
        found.is_error() && !case.findings.iter().any(|known| known.kind == found.kind)
    };
    notes.extend(findings.iter().filter(is_new).take(MAX_FINDINGS).map(|found| {
        let place = match (&found.file, found.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            _ => String::new(),
        };
        let message = String::from_iter(found.message.lines().take(1));
        match found.kind {
            FindingKind::Validation => format!("the validation layer says: {message}"),
            _ => format!(
                "code that only prints has this mistake, which fails nothing: {place}{message}"
            ),
        }
    }));
    notes.extend(reason.map(|why| format!("the run that prints has ended early: {why}")));
    if prints.is_empty() && has_driver {
        notes.push(format!("the layer has reported no print; {USE_THE_MODEL}"));
    } else if prints.is_empty() && notes.is_empty() {
        notes.push("no invocation has reached a print".into());
    }
    case.prints = prints;
    case.prints_cut = prints_cut;
    case.print_notes = notes;
}

/// Sends what the layer writes by itself to the log.
struct Logged;

impl Progress for Logged {
    fn status(&self, _: &str) {}

    fn printed(&self, line: &str) {
        tracing::debug!("{}", line.escape_debug());
    }

    fn case_starts(&self, _: &Run, _: &Params, _: usize) {}
}
