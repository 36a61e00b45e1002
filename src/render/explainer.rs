//! The explainer for a document, which is told what the log does not record of a file.

use crate::explain::{Detail, Explainer};
use crate::report::{Item, ItemKind, Report};

pub(crate) fn explainer(report: &Report, detail: Detail) -> Explainer<'_> {
    let declared = report.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Declaration(declaration) => Some(&*declaration.name),
        _ => None,
    });
    Explainer::new(&report.log, detail).avoiding(declared).with_decimals(is_in_decimals(report))
}

/// Whether the declarations hold decimals such as 0.4, and no more fractions such as 2/5.
fn is_in_decimals(report: &Report) -> bool {
    let text = |item: &Item| match item.kind {
        // The kernel of a table is the whole file.
        ItemKind::Declaration(_) => {
            item.span.map_or(Some(&*report.source), |span| report.source.get(span.range()))
        }
        _ => None,
    };
    let (mut decimals, mut fractions) = (0_usize, 0_usize);
    for line in report.items.iter().filter_map(text).flat_map(str::lines) {
        let code = line.split('#').next().unwrap_or(line).as_bytes();
        for run in code.windows(3).filter(|run| run[2].is_ascii_digit() && run[0].is_ascii_digit())
        {
            decimals += usize::from(run[1] == b'.');
            fractions += usize::from(run[1] == b'/');
        }
    }
    decimals > 0 && decimals >= fractions
}
