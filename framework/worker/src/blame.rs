//! Saying who ended a worker, and how.

use std::process::ExitStatus;
use std::time::Duration;

use vklab_device::Bytes;
use vklab_results::Cause;

use crate::Stage;

pub(crate) enum End {
    /// With the last lines that it printed.
    Died(Option<ExitStatus>, String),
    Late(Duration),
    TooLarge(u64),
}

pub(crate) fn blame(stage: &Stage, end: &End) -> (Cause, String) {
    let who = match stage {
        Stage::Plugin => "the plug-in".into(),
        Stage::Compiler(path) => {
            format!("the shader compiler, on {},", path.file_name().unwrap_or_default().display())
        }
        Stage::Driver | Stage::Device => "the driver".into(),
        Stage::Model => "the wave model".into(),
        Stage::PluginAndDevice => "the plug-in, or the driver running its work,".into(),
    };
    let is_compiler = matches!(stage, Stage::Compiler(_));
    let expands = "does a macro expand without bound?";
    match end {
        End::Late(limit) if is_compiler => {
            (Cause::Work, format!("{who} took more than {limit:?}, which is the limit; {expands}"))
        }
        End::TooLarge(limit) if is_compiler => (
            Cause::Work,
            format!("{who} needed more than {}, which is the limit; {expands}", Bytes(*limit)),
        ),
        End::Late(limit) => {
            let hint = match stage {
                Stage::Device => "; the device hangs, or a kernel is too slow or never ends",
                _ => "",
            };
            let late = format!("{who} was still running after the case's {limit:?} (--timeout)");
            (Cause::Work, format!("timed out: {late}{hint}"))
        }
        End::TooLarge(limit) => (
            Cause::Machine,
            format!(
                "out of memory: {who} took the case past its {} of host memory (--memory-limit)",
                Bytes(*limit)
            ),
        ),
        End::Died(status, printed) => {
            let signal = status.and_then(vklab_system::process::signal_name);
            if let Some(line) =
                printed.lines().find(|line| line.starts_with("memory allocation of"))
            {
                return (
                    Cause::Machine,
                    format!("out of memory in {}: {line}", who.trim_end_matches(',')),
                );
            }
            match (signal.as_deref(), status.and_then(|status| status.code())) {
                (Some("SIGKILL"), _) => (
                    Cause::Machine,
                    format!(
                        "{who} was killed (SIGKILL); the system does that when it is out of memory"
                    ),
                ),
                (Some(name), _) => {
                    let hint = "; it was running a kernel, and an index out of bounds, in shared memory above all, can do this";
                    (
                        Cause::Work,
                        format!(
                            "{who} crashed ({name}){}",
                            if *stage == Stage::Device { hint } else { "" }
                        ),
                    )
                }
                // A plug-in's panic is caught, so this is the worker's own.
                (None, Some(101)) if printed.contains("panicked at framework") => {
                    (Cause::Work, "a fault in vklab itself: the worker panicked".into())
                }
                (None, Some(code)) => {
                    (Cause::Work, format!("{who} ended the worker process with the status {code}"))
                }
                (None, None) => (Cause::Work, format!("{who} ended the worker process")),
            }
        }
    }
}
