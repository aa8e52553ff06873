//! A bad submission gets a note, and costs nobody else.

use std::os::unix::fs::symlink;

use rustix::fs::{CWD, FileType, Mode, mknodat};
use vklab_roster::{HandedIn, read_class};

use crate::downloads::*;

const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";

/// Gives what is taken from a student's archive, with a classmate on either side.
pub fn among_others(bytes: Vec<u8>) -> HandedIn {
    let files = [
        ("a_1_1_tiled.comp", b"a".to_vec()),
        ("b_2_2_lab.zip", bytes),
        ("c_3_3_lab.zip", zip(&[("tiled.comp", "c")])),
    ];
    let mut class = class(&files);
    let summary = summary(&class);
    assert_eq!([&summary[0], &summary[2]], ["a|1|a", "c|3|c"]);
    class.students.remove(1).handed_in
}

#[track_caller]
pub fn assert_refused(bytes: Vec<u8>, note: &str) {
    let handed_in = among_others(bytes);
    assert_eq!(handed_in.missing, ["tiled.comp"]);
    assert_noted(&handed_in.notes, note);
    assert_noted(&handed_in.unreadable, note);
}

/// Overwrites a field of the last entry in the zip's directory.
fn with_field(mut bytes: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let at = bytes.windows(4).rposition(|window| window == DIRECTORY_ENTRY).unwrap() + offset;
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

#[test]
fn unsafe_names_do_not_survive() {
    let long = "a/".repeat(600) + "tiled.comp";
    let names = [
        "../tiled.comp",
        "/tiled.comp",
        "\\tiled.comp",
        "..\\tiled.comp",
        "a/../../tiled.comp",
        "a/.. /tiled.comp",
        "C:\\tiled.comp",
        "C:tiled.comp",
        "\u{1b}[2J/tiled.comp",
        "a\0b/tiled.comp",
        &long,
    ];
    for name in names {
        let handed_in = among_others(zip(&[(name, "x")]));
        assert!(handed_in.files.is_empty(), "{name}");
        assert_noted(&handed_in.notes, "ignored `b_2_2_lab.zip/");
        assert!(!handed_in.notes.concat().contains(char::is_control), "{name}");
    }
    assert_eq!(submission(&[("tiled.comp", ""), ("a\\..\\b.h", "")]).files.len(), 1);
}

#[test]
fn a_path_cannot_climb_into_a_classmates_folder() {
    let class = zipped_class(&zip(&[("a/tiled.comp", "a"), ("b/../a/tiled.comp", "forged")]));
    assert_eq!(summary(&class), ["a||a", "b||(none)"]);
    assert_noted(&class.students[1].handed_in.notes, "not a safe relative path");
}

#[test]
fn links_and_pipes_are_never_opened() {
    let root = folder(&[("a/tiled.comp", "a"), ("b/", ""), ("c/", "")]);
    let at = |name: &str| root.path().join(name);
    symlink(at("a/tiled.comp"), at("b/tiled.comp")).unwrap();
    symlink("../a", at("b/lab")).unwrap();
    symlink("a", at("d")).unwrap();
    for pipe in ["c/tiled.comp", "c/lab.zip"] {
        mknodat(CWD, at(pipe), FileType::Fifo, Mode::RWXU, 0).unwrap();
    }
    let class = read(root.path());
    assert_eq!(summary(&class), ["a||a", "b||(none)", "c||(none)", "d||(none)"]);
    assert_noted(&class.students[1].handed_in.notes, "ignored `b/lab`: it is a link");
    assert_noted(&class.students[2].handed_in.notes, "`c/lab.zip`: it is a device, a pipe");
    assert_noted(&class.students[3].handed_in.unreadable, "it is a link");
    assert!(read_class(&at("c/lab.zip"), &wanted()).unwrap_err().message.contains("a pipe"));

    let link = zip_with(&[("tiled.comp", "../a/tiled.comp")], |it| it.unix_permissions(0o120777));
    assert_refused(link, "it is a link");
}

#[test]
fn a_zip_that_cannot_be_read_says_why() {
    let good = zip(&[("tiled.comp", "void main() {}")]);
    assert_refused(good[..good.len() - 30].to_vec(), "it is damaged, or is not a zip");
    assert_refused(Vec::new(), "it is damaged, or is not a zip");
    assert_refused(with_field(good.clone(), 8, &[1]), "it is encrypted");
    assert_refused(with_field(good.clone(), 10, &[14]), "a method other than Deflate");
    assert_refused(with_field(good, 16, b"oops"), "its checksum is wrong");
    assert_refused(zip(&[("lab.tar.gz", "")]), "it is damaged or cut short");
}

#[test]
fn a_zip_of_nothing_but_endings_is_refused_without_trying_each() {
    // Each ending promises a directory of one entry at the start of the file.
    let ending = b"PK\x05\x06\0\0\0\0\x01\0\x01\0\x2e\0\0\0\0\0\0\0\0\0";
    assert_refused(ending.repeat(200_000), "it is damaged");
}

#[test]
fn no_change_of_one_byte_gives_other_contents() {
    let good = zip(&[("lab/tiled.comp", "void main() {}")]);
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 0xff;
        (format!("student_{at}_1_lab.zip"), bytes)
    };
    let class = zipped_class(&zip(&(0..good.len()).map(changed).collect::<Vec<_>>()));
    assert_eq!(class.students.len(), good.len());
    for student in class.students {
        let shader = text(&student.handed_in, "tiled.comp");
        let notes = &student.handed_in.notes;
        assert!(
            shader == "void main() {}" || shader == "(none)" && !notes.is_empty(),
            "{student:?}"
        );
    }
}

#[test]
fn a_bomb_is_not_expanded_whatever_size_it_states() {
    let bomb = zip(&[("tiled.comp", vec![b' '; 5 << 20])]);
    assert_refused(bomb.clone(), "it has 5242880 bytes, and the limit leaves room for 4194304");
    assert_refused(with_field(bomb, 24, &9_u32.to_le_bytes()), "its size or its checksum is wrong");
}

#[test]
fn bombs_share_an_allowance_and_spare_the_shader_beside_them() {
    let mut bytes = zip(&[("tiled.comp", "b"), ("1.zip", "x"), ("2.zip", "x")]);
    let entries: Vec<usize> =
        (0..bytes.len()).filter(|&at| bytes[at..].starts_with(DIRECTORY_ENTRY)).collect();
    for at in &entries[1..] {
        bytes[at + 24..at + 28].copy_from_slice(&(70_u32 << 20).to_le_bytes());
    }
    let handed_in = submission(&[("lab.zip", bytes)]);
    assert_eq!(text(&handed_in, "tiled.comp"), "b");
    assert_noted(&handed_in.notes, "2.zip`: it has 73400320 bytes");
}

#[test]
fn nesting_and_counts_are_bounded() {
    let nested = |depth| (1..depth).fold(zip(&[("tiled.comp", "b")]), |z, _| zip(&[("z.zip", z)]));
    assert_eq!(text(&among_others(nested(3)), "tiled.comp"), "b");
    assert_refused(nested(4), "archives are read only 3 deep");
    assert_refused(zip(&[("a/".repeat(20) + "tiled.comp", "")]), "nested more deeply");

    let empty = zip(&[("a", "")]);
    let zips: Vec<_> = (0..100).map(|n| (format!("{n}.zip"), &empty)).collect();
    let notes = among_others(zip(&zips)).notes;
    assert_noted(&notes, "only 32 archives are read");
    assert_eq!((notes.len(), notes[20].as_str()), (21, "and 50 more notes"));

    let names = (0..10_001).map(|n| format!("flood/{n}/")).chain(["tiled.comp".into()]);
    let flood = zip(&Vec::from_iter(names.map(|name| (name, ""))));
    let handed_in = among_others(flood.clone());
    assert_eq!(handed_in.missing, [""; 0]);
    assert_noted(&handed_in.notes, "flood`: it has more files than the limit allows");

    let end = flood.len() - 22;
    let mut stated = flood;
    stated[end + 8..end + 12].copy_from_slice(&[0, 0xf0, 0, 0xf0]);
    assert_refused(stated, "it has more files than the limit allows");
}

#[test]
fn includes_are_bounded_and_those_in_use_come_first() {
    let mut files: Vec<_> = (0..100).map(|n| (format!("{n}.h"), Vec::new())).collect();
    files.push(("tiled.comp".into(), b"#include \"z.h\"\n#include \"big.h\"".to_vec()));
    files.extend([("z.h".into(), b"used".to_vec()), ("big.h".into(), vec![b' '; 3 << 20])]);
    let handed_in = submission(&files);
    assert_eq!((handed_in.files.len(), text(&handed_in, "z.h")), (64, "used"));
    assert_noted(&handed_in.notes, "ignored `big.h`: it has 3145728 bytes");
    assert_eq!(handed_in.unreadable.len(), 1);
    assert_noted(&handed_in.notes, "ignored 38 include files; the limit is 64");
}
