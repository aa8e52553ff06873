//! `vklab doctor` says what keeps labs from running on this machine.

use serde_json::json;
use vklab_lab::Result;
use vklab_report::Table;
use vklab_runner::doctor::{self, Diagnosis, Health};

use crate::exit::Exit;
use crate::options::GlobalOptions;
use crate::progress::TerminalProgress;

const WITHOUT_VULKAN: &str = "\
The model still runs labs, and `check` and `grade` work: they need no driver. Try `--device model:mi50`.
To measure on a Vulkan device, fix the problems above.";

pub fn execute(global: &GlobalOptions) -> Result<Exit> {
    let checks = doctor::examine(global.settings(), &TerminalProgress::new())?;
    let (exit, conclusion) = if checks.iter().any(|check| check.status == Health::Problem) {
        (Exit::Machine, WITHOUT_VULKAN)
    } else {
        (Exit::Passed, "Labs can run.")
    };
    let document = json!({"checks": checks, "conclusion": conclusion});
    global.show(&document, || format!("{}\n{conclusion}\n", table(&checks)))?;
    Ok(exit)
}

fn table(diagnoses: &[Diagnosis]) -> String {
    let mut table = Table::default();
    for Diagnosis { name, status, detail, fix } in diagnoses {
        let status = match status {
            Health::Ok => "ok",
            Health::Warning => "warning",
            Health::Problem => "PROBLEM",
        };
        match fix {
            Some(fix) => table.row([status, name, &format!("{detail}\nfix: {fix}")]),
            None => table.row([status, name, detail]),
        }
    }
    table.render()
}
