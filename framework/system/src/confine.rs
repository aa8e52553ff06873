//! What a worker with a student's files may touch. `docs/grading.md` says what that protects.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, setrlimit};
use serde::{Deserialize, Serialize};

/// The version of Landlock that the rules are written for. An older kernel enforces the part that
/// it has.
const RULES: ABI = ABI::V6;

/// A plug-in may link to the libraries here.
const LIBRARIES: [&str; 6] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"];
/// Drivers read these files and folders.
const SYSTEM: [&str; 14] = [
    "/sys",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/modules",
    "/proc/driver",
    "/proc/sys/vm",
    "/dev/urandom",
    "/etc/vulkan",
    "/etc/drirc",
    "/usr/share/vulkan",
    "/usr/local/share/vulkan",
    "/usr/share/drirc.d",
    "/usr/share/libdrm",
];
/// NVIDIA's driver reads these too. With no display it starts through libglvnd's EGL, which finds it
/// by a manifest. The rest of `/etc/nvidia` stays closed, since it can hold licence tokens.
const NVIDIA: [&str; 12] = [
    "/etc/glvnd",
    "/usr/share/glvnd",
    "/etc/egl",
    "/usr/share/egl",
    "/usr/share/nvidia",
    "/usr/local/nvidia",
    "/etc/nvidia/nvidia-application-profiles-rc",
    "/etc/nvidia/nvidia-application-profiles-rc.d",
    "/proc/devices",
    "/proc/filesystems",
    "/proc/stat",
    "/dev/zero",
];
/// Each of these variables lists manifests of drivers or layers, or folders of them.
const MANIFEST_LISTS: [&str; 9] = [
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_ADD_DRIVER_FILES",
    "VK_LAYER_PATH",
    "VK_ADD_LAYER_PATH",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__EGL_VENDOR_LIBRARY_DIRS",
    "__EGL_EXTERNAL_PLATFORM_CONFIG_FILENAMES",
    "__EGL_EXTERNAL_PLATFORM_CONFIG_DIRS",
];
/// A worker gets the environment variables whose names start so. The rest may hold a TA's tokens.
const DRIVER_VARIABLES: [&str; 11] = [
    "VK_",
    "VKLAB_SYSFS",
    "MESA_",
    "LP_",
    "RADV_",
    "ANV_",
    "NVIDIA_",
    "__NV",
    "__EGL_",
    "NODEVICE_SELECT",
    "LD_LIBRARY_PATH",
];

/// The files and the memory that a worker may use while it runs a student's work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confinement {
    /// It can read these files, and these folders with all below them.
    pub readable: Vec<PathBuf>,
    /// The one folder that it can write, which holds its caches.
    pub scratch: PathBuf,
    /// It can also reach Vulkan's drivers and the GPUs' device files.
    pub with_drivers: bool,
    /// The most private memory, in bytes, that the kernel is to give it. Drivers reserve far more
    /// than they use, so a worker with drivers should have no limit.
    pub data_limit: Option<u64>,
}

/// Gives a warning if this kernel cannot enforce all of a confinement.
pub fn unprotected() -> Option<&'static str> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let files = strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create);
    let network = strict().handle_access(AccessNet::from_all(ABI::V4)).and_then(Ruleset::create);
    match (files, network) {
        (Err(_), _) => Some(
            "this kernel has no Landlock, so workers are not kept from other files or from the network",
        ),
        (_, Err(_)) => Some(
            "this kernel's Landlock is from before Linux 6.7, so workers are not kept from TCP",
        ),
        _ => None,
    }
}

fn paths_in(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map(|list| env::split_paths(&list).collect()).unwrap_or_default()
}

/// Gives the path of a driver's or a layer's manifest, and the folder of the library that it names.
fn with_library(manifest: PathBuf) -> Vec<PathBuf> {
    let library = || {
        let json: serde_json::Value = serde_json::from_slice(&fs::read(&manifest).ok()?).ok()?;
        let path = json["ICD"]["library_path"].as_str().or(json["layer"]["library_path"].as_str());
        // A bare name is looked up among the system's libraries, which are readable anyway.
        let library = manifest.parent()?.join(path.filter(|path| path.contains('/'))?);
        Some(library.canonicalize().ok()?.parent()?.into())
    };
    library().into_iter().chain([manifest.clone()]).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Confinement {
    /// Gives the environment to start the worker with.
    pub fn environment(&self) -> Vec<(OsString, OsString)> {
        let is_for_drivers = |name: &OsString| {
            DRIVER_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
        };
        let own = [
            "HOME",
            "TMPDIR",
            "XDG_CACHE_HOME",
            // Where Mesa has no memfd, it backs device memory with a file there, or crashes.
            "XDG_RUNTIME_DIR",
            "VKLAB_CACHE_DIR",
            "MESA_SHADER_CACHE_DIR",
            "__GL_SHADER_DISK_CACHE_PATH",
        ];
        let own = own.map(|name| (name.into(), self.scratch.clone().into()));
        env::vars_os().filter(|(name, _)| is_for_drivers(name)).chain(own).collect()
    }

    /// Confines the calling process for the rest of its life.
    pub fn enter(&self) -> io::Result<()> {
        if let Some(bytes) = self.data_limit {
            let most = rustix::process::getrlimit(Resource::Data)
                .maximum
                .map_or(bytes, |most| most.min(bytes));
            setrlimit(Resource::Data, Rlimit { current: Some(most), maximum: Some(most) })?;
        }
        let mut readable = self.readable.clone();
        let mut writable = vec![self.scratch.clone(), "/dev/null".into()];
        readable.extend(LIBRARIES.map(PathBuf::from));
        // An empty or relative entry is the current folder, which may be the course.
        readable
            .extend(paths_in("LD_LIBRARY_PATH").into_iter().filter(|folder| folder.is_absolute()));
        if self.with_drivers {
            let usual = ["/etc/vulkan/icd.d", "/usr/share/vulkan/icd.d"].map(PathBuf::from);
            for path in MANIFEST_LISTS.into_iter().flat_map(paths_in).chain(usual) {
                readable.extend(entries(&path).chain([path]).flat_map(with_library));
            }
            readable.extend(SYSTEM.iter().chain(&NVIDIA).map(PathBuf::from));
            let is_gpu = |node: &PathBuf| {
                ["/dev/dri", "/dev/nvidia", "/dev/dxg"]
                    .iter()
                    .any(|start| node.to_string_lossy().starts_with(start))
            };
            writable.extend(entries(Path::new("/dev")).filter(is_gpu));
        }
        let restrict = || {
            Ruleset::default()
                .handle_access(AccessFs::from_all(RULES))?
                .handle_access(AccessNet::from_all(RULES))?
                .scope(Scope::from_all(RULES))?
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::ReadFile | AccessFs::ReadDir))?
                .add_rules(path_beneath_rules(
                    writable,
                    AccessFs::from_all(RULES) & !AccessFs::Execute,
                ))?
                .restrict_self()
        };
        restrict().map(drop).map_err(io::Error::other)
    }
}
