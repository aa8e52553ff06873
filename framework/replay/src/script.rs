//! Joins the modules in `script/` into one script, since a page that is one file can import none.

use std::sync::LazyLock;

/// Each module comes after those that it imports. They end up in one scope, so no two may declare
/// the same name, and an `import` must take exactly one line.
const MODULES: [&str; 25] = [
    include_str!("script/data/recording.js"),
    include_str!("script/data/lists.js"),
    include_str!("script/data/words.js"),
    include_str!("script/data/lanes.js"),
    include_str!("script/data/values.js"),
    include_str!("script/data/steps.js"),
    include_str!("script/data/variables.js"),
    include_str!("script/data/stores.js"),
    include_str!("script/data/accesses.js"),
    include_str!("script/position.js"),
    include_str!("script/moves.js"),
    include_str!("script/views/elements.js"),
    include_str!("script/views/pointing.js"),
    include_str!("script/views/cells.js"),
    include_str!("script/views/scroller.js"),
    include_str!("script/views/controls.js"),
    include_str!("script/views/timeline.js"),
    include_str!("script/views/trouble.js"),
    include_str!("script/views/syntax.js"),
    include_str!("script/views/source.js"),
    include_str!("script/views/wave.js"),
    include_str!("script/views/sectors.js"),
    include_str!("script/views/banks.js"),
    include_str!("script/views/memory.js"),
    include_str!("script/main.js"),
];

/// In strict mode, a block refuses a name that is declared twice.
pub(crate) static CODE: LazyLock<String> = LazyLock::new(|| {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let kept = lines.filter(|line| !line.starts_with("import "));
    let code = Vec::from_iter(kept.map(|line| line.strip_prefix("export ").unwrap_or(line)));
    format!("\"use strict\";\n{{\n{}\n}}", code.join("\n"))
});
