// A box, shrunk if it is wider than `width`.
#let chain-fit(width, body) = context {
  set par(leading: 0pt)
  let natural = measure(box(body)).width
  let whole = box(width: natural + 0.01pt, body)
  if natural > width.to-absolute() {
    box(scale(width.to-absolute() / natural * 100%, reflow: true, whole))
  } else { whole }
}
#let chain-display(body) = block(width: 100%, breakable: false,
  layout(size => align(center, chain-fit(size.width, body))))
// Each row is a label, a left side, the rest, and whether it stays with the next row.
#let chain-rows(..rows) = block(width: 100%, inset: (left: 1em), layout(size => {
  set par(leading: 0pt)
  let widest(cell) = calc.max(..rows.pos().map(row => measure(row.at(cell)).width))
  let (labels, sides) = (widest(0), widest(1))
  let gap(cell, width) = box(width: width - measure(cell).width)
  for (name, side, rest, sticky) in rows.pos() {
    let space = gap(name, labels) + if labels > 0pt { h(1em) } + gap(side, sides)
    block(spacing: 0.75em, breakable: false, sticky: sticky,
      chain-fit(size.width, name + space + side + rest))
  }
}))
#let chain-matrix(labels, ..rows) = {
  let (size, rule) = (labels.len(), 0.5pt)
  let names = labels.map(name => text(0.8em, name))
  let bracket(side) = grid.cell(rowspan: size, inset: 0pt, stroke: (y: rule) + side, h(0.3em))
  let cells = rows.pos().enumerate().map(((i, row)) => if i == 0 {
    (names.at(i), bracket((left: rule)), ..row, bracket((right: rule)))
  } else { (names.at(i), ..row) })
  set par(leading: 0pt)
  box(baseline: 50% - 0.9em, grid(
    columns: size + 3, inset: (x: 0.45em, y: 0.25em),
    align: (x, y) => horizon + if x == 0 { right } else { center },
    [], grid.cell(inset: 0pt)[], ..names, grid.cell(inset: 0pt)[], ..cells.flatten(),
  ))
}
#let chain-unit(head, body) = {
  block(width: 100%, sticky: true, head)
  block(width: 100%, above: 0.9em, inset: (left: 1em), body)
}
// A part hangs from its letter. Marks stand in the right margin, level with a question's first line.
#let chain-part(body) = block(width: 100%, inset: (left: 2em), body)
#let chain-letter(letter) = h(-2em) + box(width: 2em, letter) + h(0pt, weak: true)
#let chain-marks(marks) = place(right, dx: 5.5em, box(width: 5em, align(left, text(0.85em, marks))))
#let chain-beside(share, ..sides) = block(breakable: false,
  grid(columns: (share * 1fr, (1 - share) * 1fr), gutter: 1em, align: horizon, ..sides))
#let chain-table(columns, ..cells) = chain-display(
  table(columns: columns, stroke: none, align: left + horizon, inset: (x: 0.6em, y: 0.35em), ..cells))
// Lengths are in the units of the picture.
#let chain-figure(unit, width, height, strokes, ovals, labels, caption) = {
  let at(point) = point.map(length => length * unit)
  let ink(marked) = if marked { rgb("#b3261e") } else { black }
  let pen(marked) = ink(marked) + if marked { 1.3pt } else { 0.5pt }
  let around((x, y, a, b), body) = place(top + left, dx: (x - a) * unit, dy: (y - b) * unit,
    box(width: 2 * a * unit, height: 2 * b * unit, body))
  let picture = box(width: width * unit, height: height * unit, {
    for (marked, points, heads) in strokes {
      let (start, ..rest) = points.map(at)
      place(top + left, curve(stroke: pen(marked), curve.move(start), curve.cubic(..rest)))
      for head in heads { place(top + left, polygon(fill: ink(marked), ..head.map(at))) }
    }
    for (marked, bounds) in ovals {
      let fill = if marked { rgb("#fbe9e7") } else { luma(245) }
      around(bounds, ellipse(width: 100%, height: 100%, stroke: pen(marked), fill: fill))
    }
    for (marked, bounds, body) in labels {
      let body = chain-fit(2 * bounds.at(2) * unit, text(0.8em, ink(marked), body))
      around(bounds, box(width: 100%, height: 100%, align(center + horizon, body)))
    }
  })
  block(width: 100%, breakable: false, {
    chain-display(picture)
    block(width: 100%, above: 0.8em, align(center, text(0.9em, caption)))
  })
}

