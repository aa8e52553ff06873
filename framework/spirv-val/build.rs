//! Links the libraries that shaderc is made of.
//!
//! Debian's `libshaderc.so` has unresolved symbols and its `libshaderc_combined.a` is not combined,
//! so glslang and SPIRV-Tools are linked beside it. Each distribution splits them differently:
//! this links the archives that exist.

use std::env;
use std::path::PathBuf;

/// Each stands before what it needs.
const ARCHIVES: [&str; 8] = [
    "SPIRV",
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OGLCompiler",
    "OSDependent",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo::rerun-if-env-changed=VULKAN_SDK");
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let chosen = env::var_os("SHADERC_LIB_DIR").map(PathBuf::from);
    let sdk = env::var_os("VULKAN_SDK").map(|sdk| PathBuf::from(sdk).join("lib"));
    let system = [&format!("/usr/lib/{architecture}-linux-gnu"), "/usr/lib64", "/usr/lib"];
    let has_shaderc = |folder: &PathBuf| {
        ["_combined.a", "_shared.so", ".so"]
            .iter()
            .any(|end| folder.join(format!("libshaderc{end}")).exists())
    };
    let mut folders = chosen.into_iter().chain(sdk).chain(system.map(PathBuf::from));
    let Some(folder) = folders.find(has_shaderc) else {
        println!(
            "cargo::error=shaderc is not installed; ./vklab installs it, or set SHADERC_LIB_DIR"
        );
        return;
    };

    let exists = |file: &str| folder.join(file).exists();
    println!("cargo::rustc-link-search=native={}", folder.display());
    for archive in ARCHIVES.map(|name| format!("lib{name}.a")).iter().filter(|file| exists(file)) {
        // As a "dylib" it comes after every Rust crate, shaderc-sys included, on the linker's line.
        println!("cargo::rustc-link-lib=dylib:+verbatim={archive}");
    }
    if !exists("libSPIRV-Tools.a") && !exists("libshaderc_combined.a") {
        let shared = exists("libSPIRV-Tools-shared.so");
        println!("cargo::rustc-link-lib=dylib=SPIRV-Tools{}", if shared { "-shared" } else { "" });
    }
    println!("cargo::rustc-link-lib=dylib=stdc++");
}
