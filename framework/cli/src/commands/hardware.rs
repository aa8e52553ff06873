//! `vklab hardware` tests a real card, and writes a folder for a bug report.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use vklab_hardware::{Request, Verdict};
use vklab_lab::{Error, Lab, Result, number};
use vklab_system::interrupt::is_interrupted;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;
use crate::{labs, output};

/// The arguments of `vklab hardware`.
#[derive(Args)]
pub struct Arguments {
    /// Names in the course, or the paths of labs' folders [default: every lab]
    #[arg(value_name = "LAB")]
    labs: Vec<PathBuf>,
    /// The card to test, or model:GPU to try the labs' effects on a profile [default: the first of the best kind]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    /// The profile that gives the card's limits [default: the card's own, if it has one]
    #[arg(long, value_name = "GPU")]
    profile: Option<String>,
    /// Run each lab's small `quick` sweep in place of its cut, and skip the effects
    #[arg(long)]
    quick: bool,
    /// The time of the whole test
    #[arg(long, value_name = "TIME", default_value = "450s", value_parser = number::duration)]
    time_limit: Duration,
    /// The longest to sample one measurement [default: 1s, or 50ms with --quick]
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    budget: Option<Duration>,
    /// The time after which a case has hung
    #[arg(long, value_name = "TIME", default_value = "25s", value_parser = number::duration)]
    timeout: Duration,
    /// The folder to write, which must be new or empty [default: vklab-hardware, with a number if that is taken]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { labs, device, profile, quick, time_limit, budget, timeout, out } = arguments;
    let labs =
        if labs.is_empty() { labs::one_or_all(global, None)? } else { named(global, &labs)? };
    if labs.is_empty() {
        return Err(Error::Usage("the course has no lab".into()));
    }
    let request = Request {
        settings: global.settings(),
        device,
        profile,
        is_quick: quick,
        time_limit,
        budget: budget.unwrap_or(Duration::from_millis(if quick { 50 } else { 1000 })),
        timeout,
        out,
    };
    let outcome = vklab_hardware::test(labs, &request, &TerminalProgress::new())?;
    global.show(&outcome, || vklab_hardware::summary(&outcome))?;
    output::say(&format!(
        "wrote {}, which you can attach to a bug report",
        outcome.folder.display()
    ));
    Ok(match outcome.verdict {
        _ if is_interrupted() => Exit::Interrupted,
        Verdict::Passed => Exit::Passed,
        Verdict::Failed => Exit::Failed,
        Verdict::Incomplete | Verdict::NoCard => Exit::Machine,
    })
}

/// A lab that is named must load, and its results need a name of their own.
fn named(global: &GlobalOptions, names: &[PathBuf]) -> Result<Vec<Result<Lab>>> {
    let mut labs: Vec<Lab> = Vec::new();
    for name in names {
        let lab = global.lab(name)?;
        lab.effects()?;
        if labs.iter().any(|earlier| earlier.manifest.name == lab.manifest.name) {
            return Err(Error::Usage(format!("the lab `{}` is named twice", lab.manifest.name)));
        }
        labs.push(lab);
    }
    Ok(labs.into_iter().map(Ok).collect())
}
