//! `include_dir!` notices a file that changes, but not one that is added.

fn main() {
    for folder in ["../abi", "../sdk", "../../docs"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
