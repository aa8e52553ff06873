//! Tests what a submission's worker can reach. A plug-in stands in for a worker that a submission
//! has taken over.

use std::net::TcpListener;

use serde_json::Value;

use crate::sandbox::Sandbox;

const LAB: &str = "tests/labs/prying";

fn reached(case: &Value) -> Vec<&str> {
    let tries = [
        "reads_solution",
        "reads_classmate",
        "writes_outside",
        "connects",
        "sees_token",
        "reads_in_a_thread",
    ];
    tries
        .into_iter()
        .filter(|name| case["metrics"][name]["value"].as_f64().unwrap() > 0.0)
        .collect()
}

#[test]
fn a_submissions_worker_reaches_no_other_file_and_no_socket() {
    let sandbox = Sandbox::new().env("STAFF_TOKEN", "secret");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.copy_folder(LAB);
    let targets = format!(
        "#define ROOT {:?}\n#define PORT {}\n",
        sandbox.path(""),
        listener.local_addr().unwrap().port()
    );
    sandbox.write(&format!("{LAB}/targets.h"), targets);
    for student in ["one", "other"] {
        sandbox.run_line(&format!("start {LAB} class/{student} --solution")).exits(0);
    }
    let free = sandbox.run_line(&format!("run {LAB} --device model:mi50 --json")).exits(0).cases();
    assert_eq!(reached(&free[0]).len(), 6);

    sandbox.run_line(&format!("bless {LAB}")).exits(0);
    let verdict = sandbox.run_line(&format!("check {LAB} class/one --json")).exits(0).json();
    assert_eq!(reached(&verdict["cases"][0]), [""; 0], "this needs Landlock, from Linux 6.7");
    // The plug-in fails a case on Vulkan in which it reaches anything.
    assert!(
        verdict["vulkan"]["ran"] == 1 && verdict["vulkan"]["disagreements"][0].is_null(),
        "{}",
        verdict["vulkan"]
    );
    sandbox.run_line(&format!("run {LAB} --budget 1ms")).exits(1).says("reached something");
}

/// NVIDIA's driver 535 opens these as it starts with no display, or names them in its libraries.
const NVIDIA_FILES: [&str; 6] = [
    "/etc/glvnd/egl_vendor.d/10_nvidia.json",
    "/usr/share/glvnd/egl_vendor.d/10_nvidia.json",
    "/etc/egl/egl_external_platform.d/15_nvidia_gbm.json",
    "/usr/share/egl/egl_external_platform.d/10_nvidia_wayland.json",
    "/etc/nvidia/nvidia-application-profiles-rc.d/10-container.conf",
    "/usr/share/nvidia/nvidia-application-profiles-rc",
];

#[test]
fn a_worker_with_drivers_reads_what_nvidias_needs() {
    let token = "/etc/nvidia/ClientConfigToken/licence.tok";
    let sandbox = Sandbox::new();
    for file in NVIDIA_FILES.into_iter().chain([token]) {
        sandbox.write(&format!("root{file}"), "{}");
    }
    let vendor = sandbox.write("egl/vendor.json", "{}");
    let sandbox = sandbox.env("__EGL_VENDOR_LIBRARY_FILENAMES", vendor);
    sandbox.copy_folder(LAB);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let files = NVIDIA_FILES.map(|file| format!("{file:?}")).join(", ");
    let targets = format!(
        "#define ROOT {:?}\n#define PORT {}\n#define NEIGHBOUR {token:?}\n\
         #define DRIVER_FILES {files}, \"/proc/devices\", \"/proc/filesystems\"\n",
        sandbox.path(""),
        listener.local_addr().unwrap().port()
    );
    sandbox.write(&format!("{LAB}/targets.h"), targets);
    sandbox.run_line(&format!("start {LAB} work --solution")).exits(0);
    sandbox.run_line(&format!("bless {LAB}")).exits(0);

    // The files appear in the system's folders only within a mount namespace of the test's own.
    let script = format!(
        "for folder in /etc /usr/share; do
            mount -t overlay overlay -o \"lowerdir=root$folder:$folder\" $folder || exit
        done
        exec \"$0\" check {LAB} work --json"
    );
    let as_root = if rustix::process::getuid().is_root() { "--mount" } else { "--map-root-user" };
    let arguments = [as_root, "--mount", "sh", "-c", &script, env!("CARGO_BIN_EXE_vklab")];
    let verdict = sandbox.run_program("unshare", &arguments).exits(0).json();
    let vulkan = &verdict["vulkan"];
    assert!(vulkan["ran"] == 1 && vulkan["disagreements"][0].is_null(), "{vulkan}");
}
