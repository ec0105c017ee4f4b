//! Cycles in the language of Graphviz.

#![forbid(unsafe_code)]

use super::cycles::RetainCycle;
use super::plans::{BLOCK, VARIABLE};

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n"))
}

/// `place_of` says where a block's code is.
#[cold]
pub fn draw(cycles: &[RetainCycle<'_>], place_of: &mut dyn FnMut(usize) -> String) -> String {
    let mut dot = String::from(
        "digraph retain_cycles {\n  rankdir=LR;\n  node [shape=box, fontname=sans];\n  edge [fontname=sans];\n",
    );
    for (number, cycle) in cycles.iter().enumerate() {
        let node = |index: usize| format!("cycle{number}_{}", index % (cycle.steps.len() + cycle.left_out().min(1)));
        for (index, step) in cycle.steps.iter().enumerate() {
            let place = step.link.code.map_or_else(String::new, |code| format!("\n{}", place_of(code)));
            let shape = if [BLOCK, VARIABLE].contains(&step.holder.name) { ", style=rounded" } else { "" };
            dot += &format!("  {} [label={}{shape}];\n", node(index), quoted(&format!("{}{place}", step.name)));
            let label = Some(step.link.suffix.trim_start_matches('.')).filter(|it| !it.is_empty());
            let label = quoted(&format!("{}{}", label.unwrap_or(step.link.via), step.remarks()));
            let line = if step.link.is_inferred { ", style=dashed" } else { "" };
            dot += &format!("  {} -> {} [label={label}{line}];\n", node(index), node(index + 1));
        }
        if cycle.left_out() != 0 {
            let rest = node(cycle.steps.len());
            dot += &format!("  {rest} [label=\"{} more\", shape=plain];\n  {rest} -> {};\n", cycle.left_out(), node(0));
        }
    }
    dot + "}\n"
}
