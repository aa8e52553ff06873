//! The shader cache never gives a stale or damaged module.

use std::fs;
use std::thread;

use crate::sandbox::{Output, Sandbox};

fn with_empty_cache() -> Sandbox {
    let sandbox = Sandbox::new();
    let shader = "#version 450\n#include \"value.glsl\"\nlayout(local_size_x = 1) in;
        layout(binding = 0) buffer X { uint x; };\nvoid main() { x = VALUE; }";
    sandbox.write("k.comp", shader);
    sandbox.write("library/value.glsl", "#define VALUE 1\n");
    let cache = sandbox.path("cache");
    sandbox.env("VKLAB_CACHE_DIR", cache)
}

#[track_caller]
fn gives(sandbox: &Sandbox, value: u32) -> Output {
    let output =
        sandbox.run_line("kernel k.comp -I library --groups 1 --buffer 0=u32:1 --once -vv");
    output.exits(0).says(&format!("holds u32 [{value}]"))
}

#[test]
fn an_entry_counts_only_while_its_includes_are_the_same() {
    let sandbox = with_empty_cache();
    gives(&sandbox, 1).says("compiling k.comp");
    gives(&sandbox, 1).says("k.comp is in the cache");
    sandbox.write("library/value.glsl", "#define VALUE 2\n");
    gives(&sandbox, 2);
    // A file beside the shader shadows the library's.
    sandbox.write("value.glsl", "#define VALUE 3\n");
    gives(&sandbox, 3);
}

#[test]
fn runs_share_the_cache_and_rebuild_a_damaged_entry() {
    let sandbox = with_empty_cache();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| gives(&sandbox, 1));
        }
    });
    let entries = Vec::from_iter(fs::read_dir(sandbox.path("cache/spirv")).unwrap());
    let [Ok(entry)] = &entries[..] else { panic!("{entries:?}") };
    let mut bytes = fs::read(entry.path()).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(entry.path(), bytes).unwrap();
    gives(&sandbox, 1).says("is damaged, and is rebuilt");
    gives(&sandbox, 1).says("k.comp is in the cache");
}

#[test]
fn a_cache_that_cannot_be_made_costs_only_time() {
    let sandbox = with_empty_cache();
    sandbox.write("cache", "a file is in the way");
    gives(&sandbox, 1);
}
