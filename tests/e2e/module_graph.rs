//! No two modules of a crate may use each other, directly or through others.
//!
//! The compiler allows that, so this reads the paths in each file. A folder counts as one module among
//! its siblings, and a name that a parent imports counts for the module that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::invariants::files;
use crate::sandbox::repository;

/// A path from the root of a crate, such as `["session", "buffers"]`.
type RustPath = Vec<String>;

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Reads `a::{b, c::d}` from the start of a text, and adds each whole path that it stands for.
fn read_tree(text: &mut &str, mut path: RustPath, paths: &mut Vec<RustPath>) {
    *text = text.trim_start();
    if text.starts_with('{') {
        while !text.starts_with('}') {
            *text = &text[1..];
            read_tree(text, path.clone(), paths);
            *text = text.trim_start_matches(|it| it != ',' && it != '}');
        }
        *text = &text[1..];
        return;
    }
    let (name, rest) = text.split_at(text.len() - text.trim_start_matches(is_in_name).len());
    path.extend((!name.is_empty()).then(|| name.to_owned()));
    *text = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { read_tree(text, path, paths) } else { paths.push(path) }
}

/// Gives the paths that a module imports or spells out, leaving aside its comments and its tests.
fn paths_in(module: &[String], source: &str) -> Vec<RustPath> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Vec::from_iter(code.lines().map(|line| line.split("//").next().unwrap())).join("\n");
    let mut paths = Vec::new();
    for (start, _) in
        code.match_indices("use ").filter(|&(at, _)| !code[..at].ends_with(is_in_name))
    {
        read_tree(&mut &code[start + "use ".len()..], Vec::new(), &mut paths);
    }
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if !code[..start].ends_with("::") {
            read_tree(&mut &code[start..], Vec::new(), &mut paths);
        }
    }
    let from_root = |path: RustPath| {
        let mut absolute = module.to_vec();
        for name in path {
            match name.as_str() {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                "self" => {}
                _ => absolute.push(name),
            }
        }
        absolute
    };
    paths.into_iter().map(from_root).collect()
}

/// The paths that each module of one crate uses.
struct Modules(BTreeMap<RustPath, Vec<RustPath>>);

impl Modules {
    /// Each file is given by its path below `src`.
    fn read<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |(file, source): (&str, &str)| {
            let mut path =
                RustPath::from_iter(file.strip_suffix(".rs")?.split('/').map(String::from));
            path.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
            let is_test = path.iter().any(|name| name == "tests");
            (!is_test).then(|| (path.clone(), paths_in(&path, source)))
        };
        Self(files.into_iter().filter_map(module).collect())
    }

    /// Gives the module that defines what a path names, by following imports. An inline module's
    /// import from its own file leads round in a loop, of which the innermost module is the owner.
    fn owner<'p>(&'p self, mut path: &'p [String]) -> &'p [String] {
        let mut visited = Vec::new();
        loop {
            let depth = (0..=path.len()).rfind(|&it| self.0.contains_key(&path[..it])).unwrap();
            let module = &path[..depth];
            let Some(name) = path.get(depth) else { return module };
            let is_elsewhere = |import: &&RustPath| {
                !import.starts_with(module) || self.0.contains_key(&import[..=depth])
            };
            let mut imports = self.0[module].iter().filter(|import| import.last() == Some(name));
            let Some(import) = imports.find(is_elsewhere) else { return module };
            if let Some(start) = visited.iter().position(|&known| known == module) {
                return visited.drain(start..).max_by_key(|it: &&[String]| it.len()).unwrap();
            }
            visited.push(module);
            path = import;
        }
    }

    /// Gives each pair of sibling modules in which the first uses the second.
    fn uses(&self) -> BTreeSet<[&[String]; 2]> {
        let mut uses = BTreeSet::new();
        for (module, paths) in &self.0 {
            for owner in paths.iter().map(|path| self.owner(path)) {
                if let Some(depth) = module.iter().zip(owner).position(|(one, other)| one != other)
                {
                    uses.insert([&module[..=depth], &owner[..=depth]]);
                }
            }
        }
        uses
    }

    /// Takes away each use that cannot be part of a circle, and names those that are left.
    fn circles(&self) -> Vec<String> {
        let mut uses = self.uses();
        loop {
            let before = uses.clone();
            uses.retain(|[user, used]| {
                before.iter().any(|[_, it]| it == user) && before.iter().any(|[it, _]| it == used)
            });
            if uses == before {
                return uses
                    .iter()
                    .map(|pair| pair.map(|it| it.join("::")).join(" uses "))
                    .collect();
            }
        }
    }
}

#[test]
fn a_circle_is_found_through_a_folder_and_through_an_import_of_the_root() {
    let modules = Modules::read([
        ("lib.rs", "pub use a::Thing;"),
        ("a.rs", "use crate::{b::inner::{One, Two as Deux}, c}; mod x { use super::Thing; }"),
        ("b/mod.rs", ""),
        ("b/inner.rs", "fn f(_: crate::Thing) {}"),
        ("c.rs", "// use crate::a;"),
    ]);
    assert_eq!(modules.circles(), ["a uses b", "b uses a"]);
}

#[test]
fn no_modules_form_a_circle() {
    for entry in fs::read_dir(repository().join("framework")).unwrap() {
        let root = format!("framework/{}/src/", entry.unwrap().file_name().display());
        let files = files(&root);
        let sources =
            files.iter().map(|(path, text)| (&path.to_str().unwrap()[root.len()..], text.as_str()));
        assert_eq!(Modules::read(sources).circles(), [""; 0], "in {root}");
    }
}
