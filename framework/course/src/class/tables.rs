//! Writing CSV.

pub(super) fn table(
    header: &[impl AsRef<str>],
    rows: impl Iterator<Item = Vec<String>>,
) -> Vec<u8> {
    let header = header.iter().map(|heading| heading.as_ref().into()).collect();
    separated(b',', std::iter::once(header).chain(rows))
}

/// Writes rows that all have the same length.
pub(super) fn separated(separator: u8, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("all rows of a table have the same length");
    }
    writer.into_inner().expect("memory takes every write")
}

/// Gives the cell for a number, which is empty if there is none.
pub(super) fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
