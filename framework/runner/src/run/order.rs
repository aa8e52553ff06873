//! Telling a kernel that it is right in only one of the orders that Vulkan allows.

use vklab_device::{Finding, FindingKind};
use vklab_results::{Case, SourceLine};

/// Gives the finding for a case that fails in one order and not in the other.
pub fn finding(failing: &Case, is_reversed: bool) -> Finding {
    let [good, bad] = match is_reversed {
        true => ["first to last", "last to first"],
        false => ["last to first", "first to last"],
    };
    let has = |kind| failing.findings.iter().any(|it| it.kind == kind && it.is_error());
    let is_wrong = failing.checks.iter().any(|check| !check.passed);
    let any_order = "Vulkan promises no order: nobody can count on coming first or last, and an atomic's result is only a ticket. Let the host or another dispatch do what must come before or after";
    let (what, cure) = if has(FindingKind::StepLimit) {
        (
            "the kernel ends",
            "No workgroup may wait for another by its id, since that one may start only after it has ended",
        )
    } else if is_wrong && has(FindingKind::Race) {
        ("the output is right", "Vulkan promises no order, so the race decides the result")
    } else if is_wrong {
        ("the output is right", any_order)
    } else {
        ("the kernel is free of hazards", any_order)
    };
    let message = format!(
        "{what} when workgroups, waves and the lanes of an atomic go from {good}, but not from {bad}. {cure}"
    );
    let finding = Finding::error(FindingKind::Order, message);
    // A race has a finding of its own, on its own lines.
    match failing.order_use.clone().filter(|_| !has(FindingKind::Race)) {
        Some(SourceLine { file, line, source }) => {
            Finding { file: Some(file), line, source, ..finding }
        }
        None => finding,
    }
}
