//! What cannot be opened needs a person if it may hold the work, and no student goes without a row.

use vklab_roster::Class;

use crate::downloads::*;
use crate::tars::{gzip, tar};

const SEVEN_ZIP: &str = "not read";

fn in_review(class: &Class) -> Vec<&str> {
    let open = class.students.iter().filter(|student| !student.handed_in.unreadable.is_empty());
    open.map(|student| student.name.as_str()).collect()
}

#[test]
fn a_broken_archive_counts_unless_the_work_is_complete_and_no_older() {
    let class = class(&[
        ("alone_1_10_lab.7z", SEVEN_ZIP),
        ("empty_2_20_lab.rar", SEVEN_ZIP),
        ("empty_2_21_tiled.comp", ""),
        ("essay_3_30_essay.pdf", ""),
        ("newer_4_40_tiled.comp", "old"),
        ("newer_4_41_lab.zip", "cut short"),
        ("older_5_50_lab.zip", "cut short"),
        ("older_5_51_tiled.comp", "mended"),
        ("other_6_60_lab.7z.001", SEVEN_ZIP),
        ("other_6_61_naive.comp", "a stand-in"),
    ]);
    assert_eq!(in_review(&class), ["alone", "empty", "newer", "other"]);

    let stray = submission(&[("tiled.comp", &b"work"[..]), ("old.7z", b"7z\xbc\xaf\x27\x1c")]);
    assert_eq!(stray.unreadable, [""; 0]);
    assert_noted(&stray.notes, "ignored `old.7z`: its format is 7z");
    assert_eq!(Vec::from_iter(stray.attachments.paths()), ["old.7z"]);
}

#[test]
fn a_lesser_file_does_not_hide_one_that_cannot_be_read() {
    let large = vec![b' '; 5 << 20];
    for name in ["tiled.comp", "starter/params.yaml"] {
        let handed_in = submission(&[(name, &large[..]), ("starter/tiled.comp", b"starter")]);
        assert_noted(&handed_in.unreadable, &format!("`{name}` may hold the work"));
    }
}

#[test]
fn an_archive_beside_folders_is_a_student() {
    let work = |text| [("tiled.comp", text)];
    let class = class(&[
        ("a/v1/tiled.comp", b"a".to_vec()),
        ("a/v2/tiled.comp", b"a".to_vec()),
        ("b.zip", zip(&work("b"))),
        ("c.tar.gz", gzip(&tar(&work("c")))),
        ("d.7z", SEVEN_ZIP.into()),
    ]);
    assert_eq!(summary(&class), ["a||a", "b||b", "c||c", "d||(none)"]);
    assert_eq!(in_review(&class), ["d"]);
}

#[test]
fn a_folder_and_an_archive_of_one_name_are_one_student() {
    let work = |text| zip(&[("lab/tiled.comp", text)]);
    let class = class(&[
        ("differs/tiled.comp", b"one".to_vec()),
        ("differs.zip", work("another")),
        ("empty/", Vec::new()),
        ("empty.zip", work("packed")),
        ("opened/tiled.comp", b"by hand".to_vec()),
        ("opened.7z", SEVEN_ZIP.into()),
        ("same/tiled.comp", b"same".to_vec()),
        ("same.zip", work("same")),
    ]);
    assert_eq!(summary(&class), ["differs||one", "empty||packed", "opened||by hand", "same||same"]);
    assert_eq!(in_review(&class), ["differs"]);
}

#[test]
fn the_download_beside_what_came_out_of_it_is_no_student() {
    let files = [("a/tiled.comp", b"a".to_vec()), ("b/tiled.comp", b"b".to_vec())];
    let download = [("all.zip", zip(&files))];
    let in_place = class(&[&files[..], &download].concat());
    let beside = files.map(|(name, bytes)| (format!("all/{name}"), bytes));
    let beside =
        class(&[&beside[..], &download.map(|(name, bytes)| (name.into(), bytes))].concat());
    for class in [in_place, beside] {
        assert_eq!(summary(&class), ["a||a", "b||b"]);
        assert_noted(&class.notes, "ignored `all.zip`");
    }
}

#[test]
fn a_stray_name_of_canvas_shape_costs_nobody_a_row() {
    let work = zip(&[("tiled.comp", "work")]);
    let beside = [("a.zip", &work[..]), ("b.zip", &work), ("run_1_2_out.txt", b"")];
    let inside = [("a/tiled.comp", &b"work"[..]), ("b.zip", &work), ("a/run_1_2_out.txt", b"")];
    for files in [beside, inside] {
        assert_eq!(summary(&class(&files)), ["a||work", "b||work"]);
    }
}
