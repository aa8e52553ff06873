//! Sheets that people fill in.

use vklab_roster::Table;

use crate::downloads::folder;

/// Gives each row as `line|id|points`.
fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let root = folder(&[("marks.csv", bytes)]);
    let table = Table::read(&root.path().join("marks.csv"), &["id", "points"]);
    let table = table.map_err(|error| error.to_string())?;
    let [id, points] = ["id", "points"].map(|name| table.header.find(&[name]).unwrap());
    let rows = table.rows.iter().map(|row| {
        let points = table.number(row, points).map_err(|error| error.to_string())?;
        Ok(format!("{}|{}|{points:?}", row.line, row.text(id)))
    });
    rows.collect()
}

#[test]
fn ids_stay_text_and_numbers_take_either_mark() {
    let sheets = [
        "Week 7\nid,points,why\n007,7.5,\"a\nb\"\n,,\n1.10,,\n",
        "\u{feff}sep=;\r\nPoints; ID ;why\r\n7,50;007;\"a\nb\"\r\n\r\n;1.10;;;",
        "Table 1\nid\tpoints\twhy\n007\t+7,5\t\"a\nb\"\nid\tpoints\twhy\n1.10\n",
    ];
    for sheet in sheets {
        let marked = format!("\u{feff}{sheet}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(sheet).unwrap(), ["3|007|Some(7.5)", "6|1.10|None"]);
        assert_eq!(read(wide), read(sheet));
    }
    assert_eq!(read("id,points\n\u{1b}a\u{200b},1\n\u{1a}").unwrap(), ["2|\u{1b}a|Some(1.0)"]);
    assert_eq!(read("id;points\na;1,125").unwrap(), ["2|a|Some(1.125)"]);
}

#[test]
fn a_mistake_names_its_line() {
    let cases = [
        ("id,score\na,1", "marks.csv: expected a header with the columns `id`, `points`"),
        ("id,points\na,7,5", "marks.csv:2: this row has more cells"),
        ("id,points\na,1\nb,7 5", "marks.csv:3: `7 5` in the column `points` is not a number"),
        ("id,points\na,NaN", "is not a number"),
        ("id,points\na,\"1,250\"", "marks.csv:2: `1,250` in the column `points` may have decimals"),
        ("id,points\n\"a,1", "marks.csv:2: a quote is never closed"),
    ];
    for (sheet, expected) in cases {
        let message = read(sheet).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
