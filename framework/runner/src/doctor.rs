//! What stands between a user and a run, and how to remove it.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;
use vklab_device::{DeviceInfo, DeviceKind};
use vklab_lab::{Error, Result};
use vklab_system::files::{group_of, may_read_and_write, may_write, render_nodes};
use vklab_worker::{CompileError, Installed, Progress, Worker, WorkerSettings};

use crate::inspect::{self, NoAssembly};
use crate::run;

/// How one part of the machine stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Labs run, but something is missing.
    Warning,
    /// No Vulkan device can be used, so labs run only on the model.
    Problem,
}

/// One line of `vklab doctor`: what it looked at, what it found, and how to fix that.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub name: &'static str,
    pub status: Health,
    pub detail: String,
    pub fix: Option<String>,
}

fn fine(name: &'static str, detail: impl Into<String>) -> Diagnosis {
    Diagnosis { name, status: Health::Ok, detail: detail.into(), fix: None }
}

fn warning(name: &'static str, detail: impl Into<String>, fix: impl Into<String>) -> Diagnosis {
    Diagnosis { name, status: Health::Warning, detail: detail.into(), fix: Some(fix.into()) }
}

fn problem(name: &'static str, detail: impl Into<String>, fix: impl Into<String>) -> Diagnosis {
    Diagnosis { status: Health::Problem, ..warning(name, detail, fix) }
}

pub fn examine(settings: WorkerSettings, progress: &dyn Progress) -> Result<Vec<Diagnosis>> {
    let Installed { loader, validation_layer } = Worker::new(settings, progress).installed()?;
    let mut all = vec![match loader {
        true => fine("loader", "libvulkan.so.1 loads"),
        false => problem(
            "loader",
            "libvulkan.so.1 is not installed",
            install(["libvulkan1", "vulkan-loader", "vulkan-icd-loader"]),
        ),
    }];
    let devices = run::devices(settings, progress);
    if matches!(devices, Err(Error::Interrupted)) {
        return Err(Error::Interrupted);
    }
    if loader {
        all.extend(drivers(&devices));
    }
    // If no driver answers, every card lacks one.
    all.extend(cards_without_driver(devices.as_deref().unwrap_or(&[])));
    all.push(device_files());
    all.push(match validation_layer {
        true => fine("validation layer", "installed, for --validate"),
        false => {
            let packages =
                ["vulkan-validationlayers", "vulkan-validation-layers", "vulkan-validation-layers"];
            warning(
                "validation layer",
                "not installed; only --validate needs it",
                install(packages),
            )
        }
    });
    if loader {
        all.extend(amd_assembly(settings, progress)?);
    }
    all.push(compiler(
        "Rust",
        env::var_os("CARGO").unwrap_or("cargo".into()),
        "install Rust from https://rustup.rs".into(),
    ));
    all.push(compiler("C compiler", crate::library::c_compiler(), install(["gcc", "gcc", "gcc"])));
    let cache = vklab_files::cache_dir("spirv").unwrap_or_else(|error| error.path);
    all.push(writable("cache", &cache, "shaders are compiled on every run", "VKLAB_CACHE_DIR"));
    all.push(writable(
        "locks",
        &run::lock_folder(),
        "runs may disturb each other's times",
        "VKLAB_LOCK_DIR",
    ));
    Ok(all)
}

fn drivers(devices: &Result<Vec<DeviceInfo>>) -> Vec<Diagnosis> {
    let mesa = install(["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast"]);
    let devices = match devices {
        Ok(devices) => devices,
        Err(error) => {
            let list = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"]
                .into_iter()
                .find(|name| env::var_os(name).is_some());
            let fix = match (error, list) {
                (Error::BrokenDriver(_), _) => {
                    "one broken driver stops them all: update it, or set VK_ICD_FILENAMES to a working one's file in /usr/share/vulkan/icd.d".into()
                }
                (_, Some(list)) => format!("unset {list}, which hides every driver that it does not name"),
                (_, None) => mesa,
            };
            let detail = match error {
                Error::NoDriver(cause) | Error::BrokenDriver(cause) => cause.clone(),
                other => other.to_string(),
            };
            return vec![problem("driver", detail, fix)];
        }
    };
    let any_usable = devices.iter().any(|device| device.unusable.is_none());
    let diagnose = |device: &DeviceInfo| {
        let name = format!("device {}, {}", device.index, device.name);
        match &device.unusable {
            Some(why) if any_usable => {
                warning("driver", format!("{name}: {why}"), "update its driver")
            }
            Some(why) => problem(
                "driver",
                format!("{name}: {why}"),
                format!("update its driver, or for a software one, {mesa}"),
            ),
            None if device.kind == DeviceKind::Software => fine(
                "driver",
                format!("{name}: software, so it checks outputs but does not time as a GPU"),
            ),
            None => fine("driver", format!("{name}: {}", device.driver)),
        }
    };
    devices.iter().map(diagnose).collect()
}

fn cards_without_driver(devices: &[DeviceInfo]) -> Vec<Diagnosis> {
    let gpus = || devices.iter().filter(|device| device.kind != DeviceKind::Software);
    // A driver that does not tell its address could be any card's.
    let is_served =
        |address: &str| gpus().any(|gpu| gpu.pci.as_ref().is_none_or(|pci| pci.address == address));
    let unserved = vklab_system::pci::display_controllers()
        .into_iter()
        .filter(|(address, _)| !is_served(address));
    let diagnose = |(address, maker)| {
        let fix = match maker {
            "NVIDIA" => "install NVIDIA's driver with its Vulkan part; in a container, set NVIDIA_DRIVER_CAPABILITIES=all".into(),
            "AMD" => install(["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-radeon"]),
            _ => install(["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-intel"]),
        };
        warning("card", format!("the {maker} GPU at {address} is no Vulkan device"), fix)
    };
    unserved.map(diagnose).collect()
}

fn device_files() -> Diagnosis {
    let files = render_nodes();
    match files.iter().find(|file| !may_read_and_write(file)) {
        None if files.is_empty() => {
            fine("render node", "there is none, so no GPU is attached to this system or container")
        }
        None => fine("render node", format!("{0} of {0} can be opened", files.len())),
        Some(file) => {
            let fix = match group_of(file).as_str() {
                "root" => {
                    "ask the administrator to give it to the group `render`, and to add you to that"
                        .into()
                }
                group => format!("run `sudo usermod -aG {group} $USER`, then log in again"),
            };
            warning(
                "render node",
                format!("you may not open {}, so its GPU is hidden", file.display()),
                fix,
            )
        }
    }
}

/// Says whether `isa` can show the assembly of each AMD GPU, with one line for each obstacle.
fn amd_assembly(settings: WorkerSettings, progress: &dyn Progress) -> Result<Vec<Diagnosis>> {
    const NAME: &str = "AMD assembly";
    let lacking = match inspect::without_assembly(settings, progress) {
        Ok(lacking) => lacking,
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(error) => return Ok(vec![warning(NAME, error.to_string(), "try `vklab isa` itself")]),
    };
    let obstacle = |why: &NoAssembly| match why {
        NoAssembly::NoCompiler(why) => why.to_string(),
        NoAssembly::NoDisassembler => "this RADV has no disassembler for them".into(),
    };
    let diagnose = |alike: &[(String, NoAssembly)]| {
        let gpus = Vec::from_iter(alike.iter().map(|(gpu, _)| gpu.as_str())).join(", ");
        let why = &alike[0].1;
        let detail = format!("`isa` shows none for {gpus}, because {}", obstacle(why));
        let fix = match why {
            NoAssembly::NoCompiler(CompileError::NoRadv) => {
                let mut lists = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].into_iter();
                // To name the drivers is the user's own choice, and no fault.
                if let Some(list) = lists.find(|name| env::var_os(name).is_some()) {
                    let detail = format!("`isa` shows none while {list} leaves out Mesa's RADV");
                    return fine(NAME, detail);
                }
                install(["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-radeon"])
            }
            NoAssembly::NoCompiler(CompileError::NoShim) => {
                "install libamdgpu_noop_drm_shim.so: on Debian, run `sudo apt-get install mesa-drm-shim`; \
                 where no package has it, build Mesa with -Dtools=drm-shim"
                    .into()
            }
            NoAssembly::NoCompiler(_) => "update Mesa, and its drm-shim if that is installed".into(),
            NoAssembly::NoDisassembler => {
                "install a Mesa that is built with LLVM 15 or later; for GCN cards, CLRX's `clrxdisasm` \
                 on the PATH does too"
                    .into()
            }
        };
        warning(NAME, detail, fix)
    };
    if lacking.is_empty() {
        return Ok(vec![fine(NAME, "RADV compiles and disassembles for every AMD profile")]);
    }
    Ok(lacking.chunk_by(|(_, a), (_, b)| obstacle(a) == obstacle(b)).map(diagnose).collect())
}

fn compiler(name: &'static str, program: OsString, fix: String) -> Diagnosis {
    let output = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
    match output.ok().filter(|output| output.status.success()) {
        Some(output) => {
            fine(name, String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default())
        }
        None => warning(
            name,
            format!(
                "`{}` does not run, so plug-ins that need it cannot be built",
                program.display()
            ),
            fix,
        ),
    }
}

fn writable(name: &'static str, folder: &Path, otherwise: &str, variable: &str) -> Diagnosis {
    match folder.is_dir() && may_write(folder) {
        true => fine(name, folder.display().to_string()),
        false => warning(
            name,
            format!("{} cannot be written, so {otherwise}", folder.display()),
            format!("set {variable} to a folder that can"),
        ),
    }
}

/// Gives the command that installs a package, by its names on Debian, Fedora and Arch.
fn install(packages: [&str; 3]) -> String {
    let commands = [("apt-get", "install"), ("dnf", "install"), ("pacman", "-S")];
    let mut known = commands
        .iter()
        .zip(packages)
        .filter(|((program, _), _)| Path::new("/usr/bin").join(program).exists());
    known.next().map_or(
        format!("install the package that Debian calls {}", packages[0]),
        |((program, verb), package)| format!("run `sudo {program} {verb} {package}`"),
    )
}
