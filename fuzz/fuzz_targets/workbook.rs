//! The reader of workbooks. Changed bytes seldom pass an archive's checksums, so an input that is no
//! archive is packed into one: as a sheet, and after form feeds its shared strings and its styles.
#![no_main]

use chaincheck::{Source, TableOptions};
use chaincheck_fuzz::{follow_up, job};
use std::io::{Cursor, Write};

const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn packed(input: &[u8]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let link = format!(r#"<Relationship Id="r" Type="{SCHEMA}/{kind}" Target="{target}"/>"#);
        format!("<Relationships>{link}</Relationships>")
    };
    let sheets = r#"<sheets><sheet name="s" r:id="r"/></sheets>"#;
    let frame = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{SCHEMA}">{sheets}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/s.xml")),
    ];
    let names = ["xl/worksheets/s.xml", "xl/sharedStrings.xml", "xl/styles.xml"];
    let parts = names.into_iter().zip(input.split(|&byte| byte == b'\x0c'));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in frame.iter().map(|(name, xml)| (*name, xml.as_bytes())).chain(parts) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let workbook = if input.starts_with(b"PK") { input.to_vec() } else { packed(input) };
    let check = || match job().sheet(&workbook, None) {
        Ok(table) => follow_up(&job().check(Source::Table(table, TableOptions::default()))),
        Err(invalid) => follow_up(&invalid),
    };
    chaincheck::with_threads(check, || ()).unwrap();
});
