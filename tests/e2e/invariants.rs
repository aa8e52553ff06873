//! The architecture's rules on who may know whom, and where `unsafe` lives.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::sandbox::{labs, repository};

/// Every file under a folder of the repository, with its text.
fn files(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(repository().join(&folder)).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| match folder.as_ref().join(entry.file_name()) {
        path if entry.path().is_dir() => files(path),
        path => vec![(path, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into())],
    };
    entries.flat_map(read).collect()
}

/// Each crate of the workspace, by its folder, with the folders of those that it links.
fn crates() -> Vec<(String, Vec<String>)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let metadata = cargo.current_dir(repository()).output().unwrap().stdout;
    let metadata: Value = serde_json::from_slice(&metadata).unwrap();
    let root = format!("{}/", repository().display());
    let folder = |path: &Value| Some(path.as_str()?.replace(&root, "").replace("/Cargo.toml", ""));
    let entry = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        let linked =
            all.filter(|other| other["kind"] != "dev").filter_map(|other| folder(&other["path"]));
        (folder(&package["manifest_path"]).unwrap(), linked.collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn the_framework_names_no_lab() {
    let mut names = Vec::new();
    for lab in labs() {
        // A name of one word is also an ordinary word, and names the lab only in these places.
        let places = ["experiments/", "plugins/", "shaders/", "run ", "list ", "lib"];
        names.extend(places.map(|place| format!("{place}{lab}")));
        if lab.contains('-') {
            names.extend([format!("lib{}", lab.replace('-', "_")), lab]);
        }
    }
    let workspace = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    for (path, text) in files("framework").into_iter().chain([("Cargo.toml".into(), workspace)]) {
        assert_eq!(names.iter().find(|name| text.contains(*name)), None, "{}", path.display());
    }
}

#[test]
fn no_lab_needs_another() {
    let labs = labs();
    for lab in &labs {
        let own = ["experiments", "shaders", "plugins"].map(|root| format!("{root}/{lab}"));
        let there = own.iter().filter(|folder| repository().join(folder).is_dir());
        for (path, text) in there.flat_map(files) {
            let uses = |other: &&String| *other != lab && text.contains(&format!("/{other}/"));
            assert_eq!(labs.iter().find(uses), None, "{}", path.display());
        }
    }
}

#[test]
fn the_tests_that_the_architecture_names_exist() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let tests = String::from_iter(files("tests/e2e").into_iter().map(|(_, text)| text));
    let is_rule = |line: &&str| line.starts_with("| ") && line.as_bytes()[2].is_ascii_digit();
    let rules = Vec::from_iter(page.lines().filter(is_rule));
    assert_eq!(rules.len(), 8);
    for names in rules.iter().map(|rule| rule.rsplit('|').nth(1).unwrap()) {
        for name in names.split(',').map(|name| name.trim_matches([' ', '`'])) {
            assert!(tests.contains(&format!("#[test]\nfn {name}()")), "{name}");
        }
    }
}

#[test]
fn crates_know_only_those_that_they_may() {
    let crates = crates();
    assert!(crates.iter().any(|(folder, _)| folder.starts_with("plugins/")));
    for (folder, linked) in crates {
        match folder.as_str() {
            "framework/abi" => assert!(linked.is_empty(), "{linked:?}"),
            "framework/sdk" => assert_eq!(linked, ["framework/abi"]),
            "framework/device" => assert!(linked.is_empty(), "{linked:?}"),
            "framework/arithmetic" => assert_eq!(linked, ["framework/device"]),
            "framework/ir" => assert_eq!(linked, ["framework/arithmetic", "framework/device"]),
            "framework/interpreter" => assert_eq!(linked, ["framework/device", "framework/ir"]),
            "framework/observers" => {
                assert_eq!(linked, ["framework/device", "framework/interpreter", "framework/ir"])
            }
            "framework/lab" => {
                let may = ["device", "files", "results", "shader", "system"];
                assert_eq!(linked, may.map(|name| format!("framework/{name}")))
            }
            _ if folder.starts_with("plugins/") => {
                assert_eq!(linked, ["framework/sdk"], "{folder}")
            }
            _ => {}
        }
        for other in linked {
            // A profile is data that the parent reads too, so more crates may know the model.
            let users: &[&str] = match other.as_str() {
                "framework/vulkan" => &["host"],
                "framework/host" => &["cli"],
                "framework/observers" => &["model"],
                "framework/model" => &["host", "runner", "worker"],
                _ => &[],
            };
            let may = folder
                .strip_prefix("framework/")
                .is_none_or(|name| users.is_empty() || users.contains(&name));
            assert!(may, "{folder} links {other}");
            assert!(other.starts_with("framework/"), "{folder} links {other}");
        }
    }
    for (path, text) in files("framework") {
        let passes_on =
            text.contains("pub use vklab_vulkan") || text.contains("pub use vklab_model");
        assert!(!passes_on, "{}", path.display());
    }
}

#[test]
fn unsafe_lives_only_where_code_meets_c() {
    let meets_c = ["sdk", "spirv-val", "system/src/lib.rs", "vulkan", "host/src/plugin"]
        .map(|place| Path::new("framework").join(place));
    // The workspace's lints deny `unsafe` where nothing allows it, and ask each block for its reason.
    let workspace = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    for lint in ["unsafe_code", "undocumented_unsafe_blocks"] {
        assert!(workspace.contains(&format!("{lint} = \"deny\"")), "{lint}");
    }
    for (path, text) in files("framework").into_iter().chain(files("plugins")) {
        if path.ends_with("Cargo.toml") {
            assert!(text.contains("[lints]\nworkspace = true"), "{}", path.display());
        } else if !meets_c.iter().any(|place| path.starts_with(place)) {
            let mentions = text.replace("forbid(unsafe_code)", "").contains("unsafe_code");
            assert!(!mentions, "{} allows `unsafe`", path.display());
            // The host holds the loader, and a plug-in the SDK's entry point.
            let may_forbid = path.starts_with("framework") && !path.starts_with("framework/host");
            if may_forbid && (path.ends_with("src/lib.rs") || path.ends_with("src/main.rs")) {
                assert!(text.contains("#![forbid(unsafe_code)]"), "{}", path.display());
            }
        }
    }
}

#[test]
fn code_for_one_operating_system_stays_in_one_crate() {
    let signs =
        ["rustix", "os::unix", "os::fd", "landlock", "signal_hook", "\"/proc", "\"/sys", "\"/dev"];
    let sign_in = |text: &str| signs.into_iter().find(|sign| text.contains(sign));
    assert!(files("framework/system/src").iter().any(|(_, text)| sign_in(text).is_some()));
    for (path, text) in files("framework") {
        if path.iter().any(|part| part == "src") && !path.starts_with("framework/system") {
            assert_eq!(sign_in(&text), None, "{}", path.display());
        }
    }
}
