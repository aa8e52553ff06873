// Times the CPU's writes through the BAR window.
use vklab_sdk::{Case, Placement, Result, Work};

vklab_sdk::lab!(run);

fn run(case: &Case) -> Result {
    let n = case.param("n")?;
    let gpu = case.device(0)?;
    let data = case.random::<f32>("x", n)?;
    let y = gpu.output("y", Placement::Bar, n)?;

    let write = || y.map_write(|mapped| mapped.copy_from_slice(&data));
    case.measure(Work::closure(write).bytes(4 * n))?;
    case.expect("y", y, &data)
}
