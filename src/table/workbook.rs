//! One sheet of an Excel workbook as CSV, which the other readers and their messages then use.

use super::Outcome;
use super::codes::{WORKBOOK, beyond};
use super::draft::shown;
use super::export::quoted;
use crate::diagnostic::Diagnostic;
use crate::limits::Budget;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

/// The bytes of memory that one byte of a workbook's XML, or one cell, can come to.
const BYTES_PER_BYTE: u64 = 6;
const BYTES_PER_CELL: u64 = 80;
const BYTES_PER_STYLE: u64 = 1000;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// The cells that hold something, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

/// The wanted sheet of an `.xlsx` file, or else the only visible one that holds anything.
pub fn sheet_as_csv(bytes: &[u8], wanted: Option<&str>, budget: &Budget) -> Outcome<String> {
    allow_unpacking(bytes, budget)?;
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let sheets = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let sheets = sheets.cloned().collect_vec();
    let ask = |message: String| {
        let names = sheets.iter().take(24).map(|sheet| shown(&sheet.name)).join(", ");
        Box::new(
            Diagnostic::error(&WORKBOOK, message)
                .help(format!("choose one of {names} with --sheet")),
        )
    };
    let mut found = Cells::new();
    for sheet in &sheets {
        if wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name == sheet.name) {
            let cells = cells(&mut workbook, &sheet.name, budget)?;
            if !found.is_empty() && !cells.is_empty() {
                return Err(ask("this workbook has several sheets".into()));
            }
            found.extend(cells);
        }
    }
    match wanted {
        Some(name) if sheets.iter().all(|sheet| sheet.name != name) => {
            Err(ask(format!("this workbook has no sheet {}", shown(name))))
        }
        _ => csv(&found, budget),
    }
}

fn broken(cause: impl std::fmt::Display) -> Box<Diagnostic> {
    let error = Diagnostic::error(&WORKBOOK, format!("this workbook cannot be read: {cause}"));
    error.help("save it again as .xlsx with no password, or save its sheet as CSV").into()
}

/// An archive can understate its size, so each part is unpacked once to measure it.
fn allow_unpacking(bytes: &[u8], budget: &Budget) -> Outcome {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let (mut needed, most) = (0, budget.limits().memory.saturating_mul(1_000_000) / BYTES_PER_BYTE);
    for place in 0..archive.len() {
        let mut content = Vec::new();
        let part = archive.by_index(place).map_err(broken)?;
        part.take(most + 1).read_to_end(&mut content).map_err(broken)?;
        let size = content.len() as u64;
        let count = |tag: &[u8]| content.windows(tag.len()).filter(|it| *it == tag).count() as u64;
        needed += BYTES_PER_BYTE * size;
        budget.allow_bytes(needed).map_err(beyond)?;
        // Each cell format gets a copy of its font's name, which may be as long as the whole part.
        if count(b"cellXfs") > 0 {
            needed += count(b"xf").saturating_mul(size) / 2 + count(b"<") * BYTES_PER_STYLE;
            budget.allow_bytes(needed).map_err(beyond)?;
        }
    }
    Ok(())
}

fn cells(workbook: &mut Workbook, sheet: &str, budget: &Budget) -> Outcome<Cells> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
    let (mut cells, mut bytes) = (Cells::new(), 0);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(broken)? {
        budget.spend(100).map_err(beyond)?;
        let text = match (cell.value, cell.formula) {
            (DataRef::Int(number), _) => number.to_string(),
            (DataRef::Float(number), _) if number.abs() < 1e-5 && number != 0.0 => {
                format!("{number:e}")
            }
            (DataRef::Float(number), _) => number.to_string(),
            (DataRef::SharedString(text), _) => quoted(text),
            (
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text),
                _,
            ) => quoted(&text),
            (DataRef::DateTime(date), _) => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}")
            }
            (DataRef::Bool(truth), _) => truth.to_string(),
            (DataRef::Error(error), _) => quoted(&error.to_string()),
            // A formula that no spreadsheet has computed yet is not a 0.
            (DataRef::Empty, Some(XlsxFormulaMetadata::Normal { formula })) => {
                quoted(&format!("={formula}"))
            }
            (DataRef::Empty, Some(_)) => "=…".into(),
            (DataRef::Empty, None) => continue,
        };
        bytes += BYTES_PER_CELL + 2 * text.len() as u64;
        budget.allow_bytes(bytes).map_err(beyond)?;
        cells.extend((!text.is_empty()).then_some((cell.pos, text)));
    }
    Ok(cells)
}

/// Each line keeps the number of its row.
fn csv(cells: &Cells, budget: &Budget) -> Outcome<String> {
    let rows = cells.keys().map(|&(row, _)| row).dedup();
    let width = cells.keys().map(|&(_, column)| column).max().unwrap_or(0);
    let commas = (rows.clone().count() as u64).saturating_mul(width.into());
    let size = commas.saturating_add(rows.clone().last().unwrap_or(0).into());
    budget.allow_bytes(size.saturating_mul(8)).map_err(beyond)?;
    let (mut text, mut line) = (String::new(), 0);
    for row in rows {
        text.extend((line..row).map(|_| '\n'));
        let cell = |column| cells.get(&(row, column)).map_or("", String::as_str);
        text.extend(Itertools::intersperse((0..=width).map(cell), ","));
        line = row;
    }
    Ok(text)
}
