//! Resident waves, for the terminal.

use vklab_device::{Bytes, Footprint, Occupancy, Remedy, Resource};
use vklab_results::OccupancyReport;

use crate::{Table, printable};

/// Explains the occupancy on one GPU in full, or compares several GPUs in a table.
pub fn occupancy(reports: &[OccupancyReport]) -> String {
    let text = match reports {
        [one] => explained(one),
        _ => compared(reports),
    };
    printable(&(text + &String::from_iter(reports.iter().map(notes))))
}

fn lds(bytes: u32) -> String {
    if bytes == 0 { "no LDS".into() } else { format!("{} of LDS", Bytes(bytes.into()).exact()) }
}

fn percent(occupancy: &Occupancy) -> String {
    format!("{:.0}%", 100.0 * occupancy.waves / f64::from(occupancy.max_waves))
}

/// Gives the source of the number of registers in brackets, or nothing if the user gave the number.
fn registers_source(report: &OccupancyReport) -> String {
    report.registers_source.map(|source| format!(" ({})", source.name())).unwrap_or_default()
}

fn explained(report: &OccupancyReport) -> String {
    let OccupancyReport { gpu, title, occupancy, .. } = report;
    let &Occupancy { waves, max_waves, limit, footprint, wave_size, .. } = occupancy;
    let mut text = format!(
        "{title} ({gpu}): {} registers{}, workgroups of {}, {}\n\n",
        footprint.registers,
        registers_source(report),
        footprint.workgroup,
        lds(footprint.shared_bytes)
    );
    let mut table = Table::default();
    table.numbers([1]);
    table.row(["", "waves", ""]);
    table.row([
        "textbook".into(),
        occupancy.textbook_waves.to_string(),
        "by plain division, with no rounding to steps or SIMDs".into(),
    ]);
    for (&resource, allowed) in &occupancy.allowed {
        let mark = if resource == limit { "  <- the limit" } else { "" };
        table.row([
            resource.title().into(),
            allowed.to_string(),
            format!("{}{mark}", rounding(occupancy, resource)),
        ]);
    }
    text += &table.render();
    text += &match waves {
        0.0 => format!("\nNot one workgroup fits: it runs out of {}.\n", limit.title()),
        _ => format!(
            "\nA compute unit holds {waves} of {max_waves} waves of {wave_size} ({}), in {}.\n",
            percent(occupancy),
            workgroups(occupancy.workgroups)
        ),
    };
    let lines =
        occupancy.remedies.iter().map(|remedy| format!("With {}.\n", change(footprint, remedy)));
    text + &String::from_iter(lines)
}

/// Workgroups that compute units share make the count a fraction.
fn workgroups(count: f64) -> String {
    format!("{count} {}", if count == 1.0 { "workgroup" } else { "workgroups" })
}

/// Says what the hardware does with the kernel's demand for one resource.
fn rounding(occupancy: &Occupancy, resource: Resource) -> String {
    let &Occupancy { footprint, simds, allocated_registers, allocated_shared_bytes, .. } =
        occupancy;
    match resource {
        Resource::Waves => {
            let each = occupancy.max_waves / simds;
            let waves = footprint.workgroup.div_ceil(occupancy.wave_size);
            format!("{each} in each of {simds} SIMDs, taken {waves} at a time by whole workgroups")
        }
        Resource::Registers => {
            format!("a lane is given {allocated_registers}, and a wave's must all lie in one SIMD")
        }
        Resource::Lds => {
            format!("a workgroup is given {}", Bytes(allocated_shared_bytes.into()).exact())
        }
        Resource::ScalarRegisters => {
            let count = footprint.scalar_registers.expect("they limit only where they are known");
            format!("a wave has {count}")
        }
        Resource::Workgroups => "a compute unit tracks only so many workgroups".into(),
    }
}

/// Says what a remedy changes in a kernel's footprint, and how many waves that gives.
fn change(old: Footprint, &Remedy { footprint: new, waves }: &Remedy) -> String {
    let mut changes = Vec::new();
    if new.registers != old.registers {
        changes.push(format!("{} registers", new.registers));
    }
    if let Some(scalars) = new.scalar_registers
        && new.scalar_registers != old.scalar_registers
    {
        changes.push(format!("{scalars} scalar registers"));
    }
    if new.shared_bytes != old.shared_bytes {
        changes.push(lds(new.shared_bytes));
    }
    if new.workgroup != old.workgroup {
        changes.push(format!("workgroups of {}", new.workgroup));
    }
    format!("{}, it holds {waves}", changes.join(" and "))
}

fn compared(reports: &[OccupancyReport]) -> String {
    let mut table = Table::default();
    table.numbers(1..6);
    table.row(["GPU", "registers", "textbook", "waves", "of", "occupancy", "limit", "remedy"]);
    for report @ OccupancyReport { gpu, occupancy, .. } in reports {
        let source = registers_source(report);
        let remedy = occupancy.remedies.first().map(|remedy| change(occupancy.footprint, remedy));
        table.row([
            gpu.clone(),
            format!("{}{source}", occupancy.footprint.registers),
            occupancy.textbook_waves.to_string(),
            occupancy.waves.to_string(),
            occupancy.max_waves.to_string(),
            percent(occupancy),
            occupancy.limit.title().into(),
            remedy.map(|remedy| format!("with {remedy}")).unwrap_or_default(),
        ]);
    }
    table.render()
}

fn notes(
    OccupancyReport { gpu, occupancy, shared_limit, unconfirmed, .. }: &OccupancyReport,
) -> String {
    let mut text = String::new();
    if occupancy.footprint.shared_bytes > *shared_limit {
        text +=
            &format!("note: Vulkan gives a workgroup on {gpu} at most {}\n", lds(*shared_limit));
    }
    if !unconfirmed.is_empty() {
        text += &format!(
            "note: no source confirms these values of {gpu}: {}\n",
            unconfirmed.join(", ")
        );
    }
    text
}
