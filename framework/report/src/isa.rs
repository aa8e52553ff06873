//! A shader's way from GLSL to a card's assembly, for the terminal.

use vklab_device::{Bytes, KernelStats};
use vklab_results::{Inspection, MetricSource};

use crate::figure::or_unknown;
use crate::findings::findings;
use crate::labels::definitions_label;
use crate::text::join_nonempty;
use crate::{Table, printable};

/// Shows each stage of a shader, and then its figures, which so stay on the screen.
pub fn isa(inspection: &Inspection) -> String {
    let Inspection { file, compiler, sources, stats, occupancy: report, .. } = inspection;
    let stage = |stage: &vklab_device::Listing| {
        format!("== {} ==\n{}\n\n", stage.name, stage.text.trim_end())
    };
    let mut text = String::from_iter(inspection.stages.iter().map(stage));
    let file = join_nonempty([file.clone(), definitions_label(&inspection.definitions)], " ");
    text += &format!("== {file} on {} ({}) ==\n", report.title, report.gpu);

    let &KernelStats { registers, scalar_registers, spills, scratch_bytes, shared_bytes, .. } =
        stats;
    let mut table = Table::default();
    table.numbers([1]);
    let figures = [
        ("registers", "registers (VGPRs)", registers.map(|count| count.to_string())),
        (
            "scalar_registers",
            "scalar registers (SGPRs)",
            scalar_registers.map(|count| count.to_string()),
        ),
        ("spills", "spills", spills.map(|count| count.to_string())),
        ("scratch_bytes", "scratch", scratch_bytes.map(|bytes| Bytes(bytes).to_string())),
        ("shared_bytes", "LDS", shared_bytes.map(|bytes| Bytes(bytes).to_string())),
    ];
    for (key, name, figure) in figures {
        let source = sources.get(key).map_or("", |source| source.name());
        table.row([name, &or_unknown(figure), source]);
    }
    let occupancy = &report.occupancy;
    let limit = format!(
        "estimated, for workgroups of {}; the limit is {}",
        occupancy.footprint.workgroup,
        occupancy.limit.title()
    );
    table.row([
        "resident waves".into(),
        format!("{} of {}", occupancy.waves, occupancy.max_waves),
        limit,
    ]);
    text += &table.render();
    text.extend(compiler.iter().map(|compiler| format!("compiler: {compiler}\n")));
    printable(&(text + &inspection_notes(inspection)))
}

/// Gives the compiler's warnings, a note if figures are estimated, and the other notes.
pub fn inspection_notes(inspection: &Inspection) -> String {
    let figures = match inspection.sources.get("spills") {
        Some(MetricSource::Compiled) => "registers",
        _ => "registers and spills",
    };
    let estimated = inspection
        .estimated_because
        .iter()
        .map(|why| format!("{figures} are estimated from the shader's live values, because {why}"));
    let notes = estimated.chain(inspection.notes.iter().cloned());
    findings(&inspection.findings) + &String::from_iter(notes.map(|note| format!("note: {note}\n")))
}
