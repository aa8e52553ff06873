//! Measures vklab side by side with its peers. `docs/performance.md` has the method and the figures.

#[allow(unsafe_code)]
mod bare;
mod everyday;
mod model;
mod overhead;
#[allow(unsafe_code)]
mod process;
mod roofs;
mod row;
mod startup;

use std::process::ExitCode;

use process::Bench;
use row::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Group = fn(&Bench) -> Result<Vec<Row>>;

/// Each with whether it uses the Vulkan device.
const GROUPS: [(&str, Group, bool); 6] = [
    ("model", model::rows, false),
    ("startup", startup::rows, true),
    ("overhead", overhead::rows, true),
    ("roofs", roofs::rows, true),
    ("compare", everyday::compare, true),
    ("check", everyday::check, false),
];

fn run() -> Result<()> {
    let (wanted, names) = (Vec::from_iter(std::env::args().skip(1)), GROUPS.map(|group| group.0));
    if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no group `{name}`; they are {}", names.join(", ")).into());
    }
    let bench = Bench::new()?;
    let listed = bench.json("devices")?;
    let all = listed["devices"].as_array().into_iter().flatten();
    let devices = Vec::from_iter(all.filter(|device| device["is_model"] == false));
    println!("{} cores", std::thread::available_parallelism()?);
    devices.iter().for_each(|device| println!("{}, {}", device["name"], device["driver"]));

    for (name, group, uses_vulkan) in GROUPS {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        println!("\n{name}");
        // The peers would not all choose the same one.
        if uses_vulkan && devices.len() != 1 {
            println!(
                "  skipped: it needs exactly one Vulkan device; VK_ICD_FILENAMES can hide others"
            );
            continue;
        }
        group(&bench)?.iter().for_each(|row| println!("{row}"));
    }
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
