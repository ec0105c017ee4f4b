//! Cycles in the language of Graphviz.

use super::cycles::RetainCycle;
use crate::output::Output;
use std::path::Path;

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n"))
}

/// `place_of` says where a block's code is.
pub fn draw(cycles: &[RetainCycle<'_>], place_of: &mut dyn FnMut(usize) -> String) -> String {
    let mut dot = String::from(
        "digraph retain_cycles {\n  rankdir=LR;\n  node [shape=box, fontname=sans];\n  edge [fontname=sans];\n",
    );
    for (number, cycle) in cycles.iter().enumerate() {
        let node = |index: usize| format!("cycle{number}_{}", index % (cycle.steps.len() + cycle.left_out().min(1)));
        for (index, step) in cycle.steps.iter().enumerate() {
            let place = step.link.code.map_or_else(String::new, |code| format!("\n{}", place_of(code)));
            let shape = if step.holder.is_part_of_block() { ", style=rounded" } else { "" };
            dot += &format!("  {} [label={}{shape}];\n", node(index), quoted(&format!("{}{place}", step.names[0])));
            let label = Some(step.link.suffix.trim_start_matches('.')).filter(|it| !it.is_empty());
            let label = quoted(&format!("{}{}", label.unwrap_or(step.link.via), step.remarks()));
            let line = if step.link.is_inferred() { ", style=dashed" } else { "" };
            dot += &format!("  {} -> {} [label={label}{line}];\n", node(index), node(index + 1));
        }
        if cycle.left_out() != 0 {
            let rest = node(cycle.steps.len());
            dot += &format!("  {rest} [label=\"{} more\", shape=plain];\n  {rest} -> {};\n", cycle.left_out(), node(0));
        }
    }
    dot + "}\n"
}

/// The file belongs to the process that the user started. Any other writes its cycles beside it, under a name
/// with its process id. It also fills the file while that has no cycle, since the first may be only a shell.
pub fn save(dot: &str, file: &Path, is_forked: bool, output: &mut Output<'_>) {
    let has_cycle = |dot: &str| dot.contains(" -> ");
    let is_first = !is_forked && output.options.first_process.is_none_or(|first| first == output.process);
    let is_free = || file.is_file() && std::fs::read_to_string(file).is_ok_and(|old| !has_cycle(&old));
    let own =
        file.with_extension(format!("{}.{}", output.process, file.extension().unwrap_or("dot".as_ref()).display()));
    let targets = [(file, is_first || !is_forked && is_free()), (&own, !is_first && has_cycle(dot) && file.is_file())];
    for (target, _) in targets.into_iter().filter(|target| target.1) {
        if let Err(error) = std::fs::write(target, dot) {
            output.note(&format!("cannot write the graph to {}: {error}", target.display()));
        }
    }
}
