//! Tar in each compression, and its bounds.

use std::io::Write;

use tar::{Builder, EntryType, Header};
use vklab_roster::{read_class, read_submission};

use crate::downloads::*;
use crate::untrusted::{among_others, assert_refused};

/// The header is written by hand, since the builder refuses what these tests need.
fn entry(name: &str, kind: EntryType, size: u64, data: &[u8]) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_link_name("tiled.comp").unwrap();
    if kind.is_gnu_sparse() {
        let gnu = header.as_gnu_mut().unwrap();
        gnu.set_real_size(1 << 50);
        gnu.sparse[0].set_offset(1 << 50);
        gnu.sparse[0].set_length(0);
    }
    header.set_cksum();
    let mut bytes = [header.as_bytes(), data].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

fn ended(entries: &[Vec<u8>]) -> Vec<u8> {
    [entries.concat(), vec![0; 1024]].concat()
}

pub fn tar(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = Header::new_gnu();
        header.set_size(bytes.as_ref().len() as u64);
        builder.append_data(&mut header, name.as_ref(), bytes.as_ref()).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

type Compress = fn(&[u8]) -> Vec<u8>;

const COMPRESSIONS: [(&str, Compress); 4] =
    [("gz", gzip), ("bz2", bzip2), ("xz", xz), ("zst", zstd)];

#[test]
fn a_tar_is_read_in_each_compression_and_in_each_place() {
    let plain: (&str, Compress) = ("", |bytes| bytes.to_vec());
    for (ending, compress) in COMPRESSIONS.into_iter().chain([plain]) {
        let name = |stem: &str| format!("{stem}.tar.{ending}").trim_end_matches('.').to_owned();
        let long = format!("{}/tiled.comp", "long".repeat(40));
        let work = compress(&tar(&[(long, "work")]));
        let files = [
            (name("a.b"), work.clone()),
            ("c/lab.zip".into(), zip(&[(name("lab"), &work)])),
            (name("d/lab"), compress(&tar(&[("lab.zip", zip(&[("tiled.comp", "work")]))]))),
        ];
        let expected = ["a.b||work", "c||work", "d||work"];
        assert_eq!(summary(&class(&files)), expected);

        let root = folder(&[(name("class"), compress(&tar(&files))), (name("one"), work)]);
        assert_eq!(summary(&read(&root.path().join(name("class")))), expected);
        let one = read_submission(&root.path().join(name("one")), &wanted()).unwrap();
        assert_eq!(text(&one, "tiled.comp"), "work");

        let lone = submission(&[(format!("tiled.comp.{ending}"), compress(b"work"))]);
        assert_eq!(text(&lone, "tiled.comp") == "work", !ending.is_empty());
    }
}

#[test]
fn the_contents_tell_the_format() {
    let work = tar(&[("tiled.comp", "work")]);
    let names =
        ["lab.TGZ", "lab.tar-1.gz", "lab.tar (1).gz", "lab.gz", "lab.zip.txt", "lab.rar", "lab"];
    for bytes in [gzip(&work), work, zip(&[("tiled.comp", "work")])] {
        for name in names {
            assert_eq!(
                summary(&class(&[(format!("a_1_1_{name}"), &bytes)])),
                ["a|1|work"],
                "{name}"
            );
        }
    }
}

#[test]
fn frames_padding_and_what_tars_add_change_nothing() {
    let work = ended(&[
        entry("pax_global_header", EntryType::XGlobalHeader, 13, b"13 comment=x\n"),
        entry("./", EntryType::Directory, 0, b""),
        entry("./._tiled.comp", EntryType::Regular, 1, b"x"),
        entry("tiled.comp", EntryType::Regular, 4, b"work"),
        entry("tiled.comp", EntryType::Link, 0, b""),
    ]);
    let skippable = b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec();
    let framed = COMPRESSIONS.map(|(_, compress)| {
        [compress(&work[..700]), compress(&work[700..]), vec![0; 99]].concat()
    });
    for bytes in framed.into_iter().chain([[skippable, zstd(&work)].concat()]) {
        let handed_in = among_others(bytes);
        assert_eq!(text(&handed_in, "tiled.comp"), "work");
        assert_eq!(handed_in.notes, [""; 0]);
    }
}

#[test]
fn damage_never_gives_other_contents_or_a_plain_zero() {
    let work = tar(&[("a.txt", ""), ("tiled.comp", "void main() {}")]);
    let mut damaged = Vec::from([0, 512, 600, 1030, 1536].map(|end| work[..end].to_vec()));
    for (_, compress) in COMPRESSIONS {
        let good = compress(&work);
        for at in 0..good.len() {
            let mut changed = good.clone();
            changed[at] ^= 0x10;
            damaged.extend([changed, good[..at].to_vec()]);
        }
    }
    let named = damaged.iter().zip(1..).map(|(bytes, id)| (format!("a_{id}_1_lab.tgz"), bytes));
    let class = zipped_class(&zip(&Vec::from_iter(named)));
    assert_eq!(class.students.len(), damaged.len());
    for student in class.students {
        let shader = text(&student.handed_in, "tiled.comp");
        let is_for_review = shader == "(none)" && !student.handed_in.unreadable.is_empty();
        assert!(shader == "void main() {}" || is_for_review, "{student:?}");
    }
}

#[test]
fn entries_keep_their_bounds() {
    let header = vec![b'a'; 2 << 20];
    let cases = [
        (entry("tiled.comp", EntryType::Symlink, 0, b""), "it is a link"),
        (entry("a/tiled.comp", EntryType::Link, 0, b""), "it is a link"),
        (entry("tiled.comp", EntryType::Fifo, 0, b""), "a device, a pipe"),
        (entry("../tiled.comp", EntryType::Regular, 1, b"x"), "not a safe relative path"),
        (entry("/tiled.comp", EntryType::Regular, 1, b"x"), "not a safe relative path"),
        (entry("tiled.comp", EntryType::GNUSparse, 0, b""), "it is a sparse file"),
        (entry("tiled.comp", EntryType::Regular, 1 << 40, b""), "it unpacks to more than"),
        (entry("x", EntryType::XHeader, 1 << 40, &header), "a longer header than the limit"),
        (entry("x", EntryType::GNULongName, 1 << 40, &header), "a longer header than the limit"),
    ];
    for (entry, reason) in cases {
        assert_refused(gzip(&ended(&[entry])), reason);
    }
    let flood = gzip(&entry("a", EntryType::Regular, 0, b"").repeat(1000)).repeat(51);
    assert_noted(&submission(&[("a.tgz", flood)]).unreadable, "more files than the limit");
    let nested = (0..4).fold(tar(&[("tiled.comp", "")]), |inner, _| tar(&[("a.tar", inner)]));
    assert_refused(nested, "archives are read only 3 deep");
}

#[test]
fn decoders_keep_their_bounds() {
    let bomb = gzip(&vec![0; 1 << 20]).repeat(300);
    let after_the_end = [gzip(&tar(&[("tiled.comp", "")])), bomb.clone()].concat();
    for file in [("tiled.comp.gz", &bomb), ("lab.tgz", &after_the_end)] {
        assert_noted(&submission(&[file]).unreadable, "it unpacks to more than");
    }
    let root = folder(&[("class.tgz", entry("a", EntryType::Regular, 1 << 30, b""))]);
    let message = read_class(&root.path().join("class.tgz"), &wanted()).unwrap_err().message;
    assert!(message.contains("more than the 256 MiB"), "{message}");

    // Both headers ask for a window of 2 GiB.
    assert_refused(b"\x28\xb5\x2f\xfd\x00\xa8\x01\0\0".to_vec(), "needs more memory");
    let block = [2, 0, 0x21, 1, 38, 0, 0, 0];
    let checksum = rawzip::crc32(&block).to_le_bytes();
    assert_refused([&xz(b"x")[..12], &block, &checksum].concat(), "needs more memory");
}
