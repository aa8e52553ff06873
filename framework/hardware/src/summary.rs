//! The outcome as plain text.

use vklab_report::{Table, plural};
use vklab_results::Status;

use crate::check::{Check, Kind};
use crate::outcome::{Outcome, tally};

/// A reason for a skip is followed by at most so many names of checks.
const MOST_NAMES: usize = 3;

/// Names a check with its lab and its kind.
pub(crate) fn title(check: &Check) -> String {
    let lab = check.lab.as_ref().map(|lab| format!("{lab}, "));
    format!("{}{}: {}", lab.unwrap_or_default(), check.kind.name(), check.name)
}

/// Says which checks have one reason for their skip, in few words if they are many.
pub(crate) fn skipped_names(checks: &[&Check]) -> Vec<String> {
    if checks.len() <= MOST_NAMES {
        return checks.iter().map(|check| title(check)).collect();
    }
    let mut parts = Vec::new();
    for kind in [Kind::Setup, Kind::Cut, Kind::Limit, Kind::Effect, Kind::Verify] {
        let of_kind = checks.iter().filter(|check| check.kind == kind);
        let mut names = Vec::from_iter(of_kind.map(|check| check.name.as_str()));
        let count = plural(names.len(), &format!("{} check", kind.name()));
        names.sort();
        names.dedup();
        match kind {
            _ if names.is_empty() => {}
            Kind::Limit => parts.push(format!("{count} ({})", names.join(", "))),
            _ => parts.push(count),
        }
    }
    vec![parts.join(", ")]
}

fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

/// Gives a line for each lab, every failure, every reason for a skip, and the verdict.
pub fn summary(outcome: &Outcome) -> String {
    let mut table = Table::default();
    table.row(["", "passed", "failed", "skipped"]);
    table.numbers(1..4);
    for (name, checks) in outcome.groups() {
        table.row([name.to_owned()].into_iter().chain(tally(checks).map(|it| it.to_string())));
    }
    let mut text = format!("{}\n\n{}", outcome.subject(), table.render());
    for (reason, checks) in outcome.skips() {
        text += &format!("\nskip  {reason}\n{}", indented(&skipped_names(&checks).join("\n"), 6));
    }
    for check in outcome.failures() {
        text += &format!("\nFAIL  {}\n{}", title(check), indented(&check.judgement.detail, 6));
    }
    text + &format!("\n{}\n", outcome.headline())
}

/// Lists every check with its detail.
pub(crate) fn listing(outcome: &Outcome) -> String {
    let mut text = String::new();
    for (name, checks) in outcome.groups() {
        text += &format!("\n{name}\n");
        for Check { kind, name, judgement, .. } in checks {
            let status =
                if judgement.status == Status::Fail { "FAIL" } else { judgement.status.name() };
            text += &format!("  {status}  {:<6}  {name}\n", kind.name());
            text += &indented(&judgement.detail, 18);
        }
    }
    text
}
