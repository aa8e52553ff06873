//! Writes shaders and labs in a sandbox, and records what vklab says about them.

use std::fs;
use std::path::Path;

use crate::sandbox::{Output, Sandbox, repository};

/// Returns the text of a file of the repository, with one passage replaced.
#[track_caller]
pub fn edited(file: &str, from: &str, to: &str) -> String {
    let text = fs::read_to_string(repository().join(file)).unwrap();
    assert!(text.contains(from), "{file} no longer has {from:?}");
    text.replacen(from, to, 1)
}

impl Sandbox {
    /// Dispatches one workgroup of `k.comp`, once. The code starts on line 2.
    pub fn run_glsl(&self, code: &str, arguments: &str) -> Output {
        self.write("k.comp", format!("#version 450\n{code}\n"));
        self.run_line(&format!("kernel k.comp --groups 1 --once {arguments}"))
    }

    /// Copies a folder of the repository to the same place here.
    pub fn copy_folder(&self, folder: &str) {
        for entry in fs::read_dir(repository().join(folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.copy_folder(&name);
            } else {
                self.write(&name, fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Copies all of a shipped lab but its plug-in.
    pub fn copy_lab(&self, lab: &str) {
        let folders =
            [format!("experiments/{lab}"), format!("shaders/{lab}"), "lab-manuals".into()];
        let present = folders.iter().filter(|folder| repository().join(folder).is_dir());
        present.for_each(|folder| self.copy_folder(folder));
    }

    /// Copies a Rust plug-in out of the workspace, with a manifest that builds it quickly and
    /// alone.
    pub fn with_crate(self, folder: &str) -> Self {
        self.copy_folder(folder);
        let name = Path::new(folder).file_name().unwrap();
        let sdk = repository().join("framework/sdk");
        let manifest = format!(
            "workspace = {{}}\n\
             package = {{name = {name:?}, edition = '2024'}}\n\
             lib.crate-type = ['cdylib']\n\
             dependencies.vklab-sdk.path = {sdk:?}\n\
             profile.release.opt-level = 0\n"
        );
        self.write(&format!("{folder}/Cargo.toml"), manifest);
        self.with_own_target()
    }

    /// Makes cargo build into the sandbox's own target folder, with no network.
    pub fn with_own_target(self) -> Self {
        let target = self.path("target");
        self.env("CARGO_TARGET_DIR", target).env("CARGO_NET_OFFLINE", "true")
    }

    /// Formats the exit status and the error, or the result's problems, for a snapshot.
    pub fn complaint(&self, title: &str, output: Output) -> String {
        let is_problem = |section: &&str| {
            matches!(section.split_whitespace().next(), Some("FAIL" | "ERROR" | "skip" | "warning"))
        };
        let problems = String::from_iter(output.stdout.split("\n\n").filter(is_problem));
        let errors = output.stderr.lines().filter(|line| !line.starts_with("vklab: building"));
        let text = Vec::from_iter(errors.chain(problems.lines())).join("\n");
        let text = text.replace(self.path("").to_str().unwrap(), "");
        format!("## {title} (exit {})\n{text}\n\n", output.status.unwrap())
    }
}
