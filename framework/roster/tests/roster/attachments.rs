//! What is handed in beside the files that are run.

use std::fs;

use crate::downloads::*;

#[test]
fn other_files_are_listed_and_read_on_demand() {
    let work = [("lab/tiled.comp", "a"), ("lab/a.h", ""), ("lab/plots/1.png", "plot")];
    let class = class(&[("a_1_1_lab.zip", zip(&work)), ("b_2_2_...", b"dots".to_vec())]);
    assert_eq!(Vec::from_iter(class.students[0].handed_in.attachments.paths()), ["plots/1.png"]);
    assert_eq!(Vec::from_iter(class.students[1].handed_in.attachments.paths()), ["unnamed"]);

    let root = folder(&[("a/lab.zip", zip(&work)), ("a/report.pdf", b"old".to_vec())]);
    let handed_in = read(root.path()).students.remove(0).handed_in;
    fs::write(root.path().join("a/report.pdf"), "new").unwrap();
    let expected = [("lab.zip/lab/plots/1.png", "plot"), ("report.pdf", "new")];
    let contents =
        handed_in.attachments.read().into_iter().map(|(path, bytes)| (path, bytes.unwrap()));
    assert_eq!(Vec::from_iter(contents), expected.map(|(path, text)| (path.into(), text.into())));
    assert_eq!(Vec::from_iter(handed_in.files.keys()), ["a.h", "tiled.comp"]);
}

#[test]
fn what_is_over_the_bounds_is_named() {
    let mut files: Vec<_> = (100..200).map(|n| (format!("a/build/{n}.o"), "")).collect();
    files.extend(["a/report.pdf", "a/tiled.comp"].map(|name| (name.into(), "x")));
    let root = folder(&files);
    fs::File::create(root.path().join("a/film.mp4")).unwrap().set_len(65 << 20).unwrap();
    let handed_in = read(root.path()).students.remove(0).handed_in;
    assert_eq!(handed_in.attachments.paths().count(), 100);
    assert_eq!(handed_in.attachments.paths().last(), Some("report.pdf"));
    assert_noted(&handed_in.notes, "did not keep `a/film.mp4`, `a/build/199.o`: the limit");
}
