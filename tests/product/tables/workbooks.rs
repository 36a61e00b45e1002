//! Excel workbooks, built here from their XML.

use crate::common::{Output, Sandbox};
use crate::tables::WEATHER;
use std::io::{Cursor, Write};

const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Sheets called `s0`, `s1` and so on, with these cells. Style 1 is that of a date.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let each = |item: &dyn Fn(usize) -> String| (0..sheets.len()).map(item).collect::<String>();
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{SCHEMA}/{kind}" Target="{target}"/>"#)
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let names = each(&|n| format!(r#"<sheet name="s{n}" r:id="r{n}"/>"#));
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>"#;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    add("_rels/.rels", links(link("r", "officeDocument", "xl/workbook.xml")));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{SCHEMA}"><sheets>{names}</sheets></workbook>"#),
    );
    let to_sheet = |n| link(&format!("r{n}"), "worksheet", &format!("worksheets/{n}.xml"));
    add("xl/_rels/workbook.xml.rels", links(each(&to_sheet)));
    add("xl/styles.xml", styles.into());
    for (n, cells) in sheets.iter().enumerate() {
        let xml = format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>");
        add(&format!("xl/worksheets/{n}.xml"), xml);
    }
    archive.finish().unwrap().into_inner()
}

/// The weather, with this cell for the move from sun to rain.
fn weather(cell: &str) -> String {
    let text = |(at, text)| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let texts = [("B1", "A; b"), ("C3", "sun"), ("D3", "rain"), ("B4", "sun"), ("B5", "rain")];
    texts.map(text).concat() + r#"<c r="C4"><v>0.75</v></c><c r="C5"><v>1</v></c>"# + cell
}

fn export(sheets: &[&str], options: &[&str]) -> Output {
    Sandbox::new().file("t.xlsx", workbook(sheets)).run(&[&["export", "t.xlsx"], options].concat())
}

#[test]
fn a_cell_is_read_by_its_value() {
    for cell in ["<v>0.25</v>", "<f>1-C4</f><v>0.25</v>", "<f>1/4</f>"] {
        let sheet = weather(&format!(r#"<c r="D4">{cell}</c>"#));
        assert_eq!(export(&["", &sheet], &[]).exits(0).stdout, WEATHER);
    }
}

#[test]
fn a_date_or_a_formula_with_no_value_is_no_number() {
    for (cell, message) in [
        (r#"<c r="D4" s="1"><v>45295</v></c>"#, "into a date"),
        (r#"<c r="D4"><f>1-C4</f></c>"#, "open the file in a spreadsheet"),
        (r#"<c r="D4" t="e"><v>#DIV/0!</v></c>"#, "is not a number"),
    ] {
        export(&[&weather(cell)], &["--normalize"]).exits(2).says(message).says("t.xlsx:4:");
    }
}

#[test]
fn one_of_several_sheets_must_be_named() {
    let sheets = [r#"<c r="A1"><v>1</v></c>"#, &weather(r#"<c r="D4"><v>0.25</v></c>"#)];
    export(&sheets, &[]).exits(2).says("choose one of `s0`, `s1` with --sheet");
    export(&sheets, &["--sheet", "s2"]).exits(2).says("no sheet `s2`");
    assert_eq!(export(&sheets, &["--sheet", "s1"]).stdout, WEATHER);
}

#[test]
fn a_small_file_cannot_stand_for_a_vast_sheet() {
    let far: String = (1..=10_000).map(|row| format!(r#"<c r="XFD{row}"><v>1</v></c>"#)).collect();
    export(&[&far], &[]).exits(2).says("--max-memory");
    export(&[&" ".repeat(400_000)], &["--max-memory", "1"]).exits(2).says("--max-memory");
    Sandbox::new().file("t.xlsx", "PK").run(&["t.xlsx"]).exits(2).says("workbook cannot be read");
}
