//! The architecture's rules on labs, on `unsafe`, and on code for one operating system.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{labs, repository};

/// Every file under a folder of the repository, with its text.
pub fn files(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(repository().join(&folder)).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| match folder.as_ref().join(entry.file_name()) {
        path if entry.path().is_dir() => files(path),
        path => vec![(path, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into())],
    };
    entries.flat_map(read).collect()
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
    assert_eq!(rules.len(), 9);
    for names in rules.iter().map(|rule| rule.rsplit('|').nth(1).unwrap()) {
        for name in names.split(',').map(|name| name.trim_matches([' ', '`'])) {
            assert!(tests.contains(&format!("#[test]\nfn {name}()")), "{name}");
        }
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
