//! Diagrams in the DOT language of Graphviz.

use super::Diagram;
use super::labels::plain;
use itertools::Itertools;

pub(super) fn graph(diagram: &Diagram, name: &str) -> String {
    let pen =
        |marked| if marked { ", color=firebrick, fontcolor=firebrick, penwidth=2" } else { "" };
    let nodes = diagram.nodes.iter().enumerate().map(|(place, node)| {
        format!("  {place} [label={}{}];\n", quoted(&plain(&node.name)), pen(node.marked))
    });
    let arrows = diagram.arrows.iter().map(|arrow| {
        let label = quoted(&plain(&arrow.label));
        format!("  {} -> {} [label={label}{}];\n", arrow.from, arrow.to, pen(arrow.marked))
    });
    let caption = (!diagram.notes.is_empty())
        .then(|| format!("  label={};\n", quoted(&diagram.notes.iter().join(" "))));
    let body: String = caption.into_iter().chain(nodes).chain(arrows).collect();
    format!("digraph {} {{\n  rankdir=LR;\n{body}}}\n", quoted(name))
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
