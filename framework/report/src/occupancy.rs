//! Resident waves, for the terminal.

use vklab_device::{Bytes, Footprint, Occupancy, Remedy, Resource};
use vklab_results::OccupancyReport;

use crate::{Table, printable};

/// One GPU in full, or several in a table.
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

fn explained(report: &OccupancyReport) -> String {
    let OccupancyReport { gpu, title, occupancy, .. } = report;
    let &Occupancy { waves, max_waves, limit, footprint, wave_size, .. } = occupancy;
    let source = report.registers_source.map(|source| format!(" ({})", source.name()));
    let mut text = format!(
        "{title} ({gpu}): {} registers{}, workgroups of {}, {}\n\n",
        footprint.registers,
        source.unwrap_or_default(),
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
            "\nA compute unit holds {waves} of {max_waves} waves of {wave_size} ({}), in {} workgroups.\n",
            percent(occupancy),
            occupancy.workgroups
        )
        .replace(" 1 workgroups", " 1 workgroup"),
    };
    let lines =
        occupancy.remedies.iter().map(|remedy| format!("With {}.\n", change(footprint, remedy)));
    text + &String::from_iter(lines)
}

/// What the hardware does with the kernel's demand for one resource.
fn rounding(occupancy: &Occupancy, resource: Resource) -> String {
    let &Occupancy { footprint, simds, allocated_registers, allocated_shared_bytes, .. } =
        occupancy;
    match resource {
        Resource::Waves => {
            let (each, waves) =
                (occupancy.max_waves / simds, footprint.workgroup.div_ceil(occupancy.wave_size));
            format!("{each} in each of {simds} SIMDs, taken {waves} at a time by whole workgroups")
        }
        Resource::Registers => {
            format!("a lane is given {allocated_registers}, and a wave's must all lie in one SIMD")
        }
        Resource::Lds => {
            format!("a workgroup is given {}", Bytes(allocated_shared_bytes.into()).exact())
        }
        Resource::ScalarRegisters => {
            format!("a wave has {}", footprint.scalar_registers.unwrap_or_default())
        }
        Resource::Workgroups => "a compute unit tracks only so many workgroups".into(),
    }
}

fn change(old: Footprint, &Remedy { footprint: new, waves }: &Remedy) -> String {
    let scalars = new.scalar_registers.unwrap_or_default();
    let changes = [
        (new.registers != old.registers, format!("{} registers", new.registers)),
        (new.scalar_registers != old.scalar_registers, format!("{scalars} scalar registers")),
        (new.shared_bytes != old.shared_bytes, lds(new.shared_bytes)),
        (new.workgroup != old.workgroup, format!("workgroups of {}", new.workgroup)),
    ];
    let changes =
        Vec::from_iter(changes.into_iter().filter(|change| change.0).map(|change| change.1));
    format!("{}, it holds {waves}", changes.join(" and "))
}

fn compared(reports: &[OccupancyReport]) -> String {
    let mut table = Table::default();
    table.numbers(1..6);
    table.row(["GPU", "registers", "textbook", "waves", "of", "occupancy", "limit", "remedy"]);
    for OccupancyReport { gpu, occupancy, registers_source, .. } in reports {
        let source =
            registers_source.map(|source| format!(" ({})", source.name())).unwrap_or_default();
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
