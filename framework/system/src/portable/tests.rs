//! These tests link against stand-ins for a glibc of the future, whose version is 2.99.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::*;

const FIRST: &str = if cfg!(target_arch = "x86_64") { "GLIBC_2.2.5" } else { "GLIBC_2.17" };

fn cc(folder: &Path, source: &str, options: &str) {
    fs::write(folder.join("source.c"), source).expect("a temporary file");
    let mut cc = Command::new("cc");
    cc.args(["-w", "-fno-builtin", "-fno-stack-protector", "-fPIC", "source.c"]);
    assert!(cc.args(options.split(' ')).current_dir(folder).status().expect("cc").success());
}

/// Makes a library that has `old` in the first version, and `new` in version 2.99.
fn stand_in(folder: &Path, name: &str, old: &str, new: &[&str]) {
    let versions = format!("{FIRST} {{ {old}; }}; GLIBC_2.99 {{ {}; }};", new.join("; "));
    fs::write(folder.join("versions"), versions).expect("a temporary file");
    let source =
        String::from_iter(new.iter().chain([&old]).map(|it| format!("void {it}() {{}}\n")));
    let options =
        format!("-shared -nostdlib -Wl,--version-script=versions,-soname={name} -o {name}");
    cc(folder, &source, &options);
}

/// Builds a library that ends its process, as soon as it is loaded, with the status `expression`.
fn library(expression: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let folder = folder.path();
    stand_in(folder, "libc.so.6", "_exit", &["__isoc23_strtol", "optional", "cfgetispeed"]);
    stand_in(folder, "libm.so.6", "cos", &["fmod", "brand_new"]);
    let source = format!(
        "long __isoc23_strtol(const char *, char **, int); void _exit(int); int cfgetispeed(void);
         double fmod(double, double), brand_new(void); __attribute__((weak)) int optional(void);
         __attribute__((constructor)) static void start(void) {{ _exit({expression}); }}"
    );
    cc(folder, &source, "-shared -nostdlib ./libc.so.6 ./libm.so.6 -o built.so");
    fs::read(folder.join("built.so")).expect("cc wrote it")
}

fn status_when_loaded(library: &[u8]) -> Option<i32> {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    fs::write(&file, library).expect("a temporary file");
    let mut command = Command::new("true");
    command.env("LD_PRELOAD", file.path()).env("LD_BIND_NOW", "1");
    command.output().expect("true").status.code()
}

/// Lists what the baseline lacks, each with its imports.
fn lacking(file: &[u8]) -> Vec<String> {
    let needs = Needs::of(file).expect("an ELF file").beyond_baseline;
    let mut lines = Vec::from_iter(needs.iter().map(|it| format!("{} {:?}", it.name, it.imports)));
    lines.sort();
    lines
}

#[test]
fn a_library_of_a_newer_glibc_is_made_to_run() {
    let mut built =
        library(r#"__isoc23_strtol("40", 0, 10) + fmod(12, 10) + (optional ? 100 : 0)"#);
    assert_eq!(status_when_loaded(&built), Some(1));
    assert_eq!(lacking(&built), ["GLIBC_2.99 []"; 2]);
    bind_to_baseline(&mut built);
    assert_eq!(status_when_loaded(&built), Some(42));
    assert_eq!(lacking(&built), [""; 0]);
}

#[test]
fn a_function_with_no_older_form_is_named() {
    let mut built =
        library(r#"__isoc23_strtol("1", 0, 10) + cfgetispeed() + brand_new() + fmod(1, 1)"#);
    let before = built.clone();
    bind_to_baseline(&mut built);
    assert!(built == before);
    assert_eq!(lacking(&built), [r#"GLIBC_2.99 ["brand_new"]"#, r#"GLIBC_2.99 ["cfgetispeed"]"#]);
    assert_eq!(
        Needs::of(&built).and_then(|needs| needs.glibc).expect("a version").to_string(),
        "2.99"
    );
}

#[test]
fn another_library_and_another_loader_are_named() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    stand_in(folder.path(), "libblas.so.3", "saxpy", &["sgemm"]);
    let source = "void sgemm(void); int main() { sgemm(); }";
    cc(folder.path(), source, "./libblas.so.3 -Wl,--dynamic-linker=/opt/ld.so -o program");
    let program = fs::read(folder.path().join("program")).expect("cc wrote it");
    assert_eq!(lacking(&program), ["/opt/ld.so []", "libblas.so.3 []"]);
}

#[test]
fn versions_are_compared_as_numbers_within_a_family() {
    let had = ["GLIBC_2.4", "GLIBC_2.35", "GCC_4.2.0", "GLIBCXX_3.4.30", "CXXABI_1.3.9"];
    assert!(had.into_iter().all(baseline::has_version));
    let lacked =
        ["GLIBC_2.36", "GLIBC_2.100", "GLIBCXX_3.4.32", "GLIBC_ABI_DT_RELR", "GLIBC_PRIVATE"];
    assert!(!lacked.into_iter().any(baseline::has_version));
}

#[test]
fn other_files_stay_as_they_are() {
    for text in ["", "#version 450", "\x7fELF and then text"] {
        let mut bytes = Vec::from(text);
        bind_to_baseline(&mut bytes);
        assert!(bytes == text.as_bytes() && Needs::of(&bytes).is_none());
    }
}
