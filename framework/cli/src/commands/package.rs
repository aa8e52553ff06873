//! `vklab package` writes an archive of vklab and the course.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_course::package;
use vklab_grading::handout::Audience;
use vklab_lab::Result;

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;
use crate::{labs, output};

/// The arguments of `vklab package`.
#[derive(Args)]
pub struct Arguments {
    /// The archive to write
    #[arg(long, value_name = "FILE.tar.gz")]
    out: PathBuf,
    /// The staff's edition, with solutions and hidden cases [default: the students', with neither]
    #[arg(long)]
    staff: bool,
    /// Only the labs up to this week
    #[arg(long, value_name = "N")]
    week: Option<u32>,
}

pub fn execute(global: &GlobalOptions, arguments: Arguments) -> Result<Exit> {
    let Arguments { out, staff, week } = arguments;
    let (audience, holds) = match staff {
        true => (Audience::Staff, "the solutions and hidden cases; keep it private"),
        false => (Audience::Students, "no solution"),
    };
    let labs = labs::up_to_week(global, None, week)?;
    let packed = package::write(&labs, audience, &out, &TerminalProgress::new())?;
    packed.warnings.iter().for_each(|warning| output::say(&format!("warning: {warning}")));
    let names = Vec::from_iter(labs.iter().map(|lab| lab.manifest.name.as_str()));
    let entries = Vec::from_iter(names.iter().map(|name| json!({"lab": name})));
    global.show(&json!({"written": [out], "labs": entries, "glibc": packed.glibc}), || {
        let needs = packed.glibc.as_ref().map(|version| format!(" for glibc {version} or later"));
        format!(
            "packed {}\nwrote {}{}, which holds {holds}\n",
            names.join(", "),
            out.display(),
            needs.unwrap_or_default()
        )
    })?;
    Ok(Exit::Passed)
}
