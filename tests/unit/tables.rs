//! The reader of tables against random scraps.

use crate::table::{Format, Options, read};

#[test]
fn no_scrap_of_a_table_panics() {
    let pieces = [
        ",",
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n",
        "\r",
        "\"",
        "0",
        "1",
        "2",
        "0.5",
        "a",
        "é",
        "-",
        "%",
        "/",
        "#",
        "'",
        "from",
        "to",
        "\u{feff}",
        "0.3333333333333333",
        "e9",
        "=",
        "-1.1920929e-07",
        "0.33333334",
        "dtmc\n",
        "1 1 1\n",
        "a,b,1\n",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let columns = ["2", "1", "3"].map(String::from);
    for _ in 0..30_000 {
        let text: String =
            (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (format, opening) = match random.u8(..8) {
            0 => (Format::Prism, ""),
            1 => (Format::MatrixMarket, "%%MatrixMarket matrix coordinate real symmetric\n"),
            _ => (Format::Delimited, ""),
        };
        let text = opening.to_owned() + &text;
        let (normalize, transpose, absorbing) = (random.bool(), random.bool(), random.bool());
        let observed = random.u8(..4) == 0;
        let rates = !observed && random.u8(..8) == 0;
        let columns = Some(&columns[2 * usize::from(observed)..]).filter(|_| random.u8(..8) == 0);
        let options = Options {
            format,
            normalize,
            transpose,
            absorbing,
            rates,
            observed,
            columns,
            states: None,
        };
        match read(&text, options, &Default::default()) {
            Ok(table) if observed && format == Format::Delimited => {
                assert!(table.kernel.stored() > 0)
            }
            Ok(table) => {
                let total = i64::from(!table.notes[0].message.ends_with("are rates")).into();
                let sum =
                    |state| table.kernel.row(state).map(|(_, p)| p).sum::<crate::number::Scalar>();
                assert!(table.kernel.states().all(|state| sum(state) == total), "{text:?}");
            }
            Err(errors) => {
                let mut labels = errors.iter().flat_map(|error| &error.labels);
                assert!(labels.all(|(span, _)| text.get(span.range()).is_some()), "{text:?}");
            }
        }
    }
}
