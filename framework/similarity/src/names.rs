//! Replacing each name in a shader with the number of its declaration.
//!
//! Only what the student declares is a name, so keywords, built-ins, swizzles and what the lab's
//! includes define stay as they are, with no list of them. The shader need not compile.

use std::collections::{HashMap, HashSet};

use crate::shader::END_OF_DIRECTIVE;
use crate::tokens::is_word;

/// A word after one of these is used there, not declared.
const BEFORE_A_USE: [&str; 4] = ["return", "else", "do", "case"];
/// These can stand where a name would, as in `precision highp float;` and `layout(std430) buffer;`.
const AFTER_A_QUALIFIER: [&str; 4] = ["buffer", "uniform", "float", "int"];
const AFTER_A_DECLARED_NAME: [&str; 7] = ["=", ";", ",", "(", ")", "[", "{"];

/// The index of the token that declares a name.
type Declaration = usize;

/// Gives the tokens with each declared name replaced by `$` and a number.
pub(super) fn numbered(tokens: &[String]) -> Vec<String> {
    let tokens = Vec::from_iter(tokens.iter().map(String::as_str));
    let mut names = Names { tokens: &tokens, ..Names::default() };
    let found = Vec::from_iter((0..tokens.len()).map(|index| names.step(index)));
    let token = |(index, meaning): (usize, Meaning)| {
        let declaration = match meaning {
            Meaning::Name(declaration) => Some(declaration),
            Meaning::Unknown => names.first.get(tokens[index]).copied(),
            Meaning::NoName => None,
        };
        declaration.map_or(tokens[index].into(), |declaration| format!("${declaration}"))
    };
    found.into_iter().enumerate().map(token).collect()
}

/// What one token turned out to be.
enum Meaning {
    Name(Declaration),
    /// A macro can use a name that is declared after it, and declare one that is used outside it.
    Unknown,
    NoName,
}

/// A pair of brackets, or a directive.
#[derive(Clone, Copy, Default)]
struct Scope {
    opened_at: usize,
    /// So many names were visible when it began.
    names_before: usize,
    /// The scope lists the members of this struct or block.
    owner: Option<Declaration>,
    /// A comma here leads to another name of the type at this index.
    declaring: Option<usize>,
}

/// A pass over the tokens that tracks scopes, and finds the declaration of each name.
#[derive(Default)]
struct Names<'t> {
    tokens: &'t [&'t str],
    scope: Scope,
    outer: Vec<Scope>,
    /// The last declaration of each name is the one in force.
    visible: HashMap<&'t str, Vec<Declaration>>,
    in_order: Vec<&'t str>,
    first: HashMap<&'t str, Declaration>,
    /// Members are here under their struct or block, and the first of each name under `None` too.
    members: HashMap<(Option<Declaration>, &'t str), Declaration>,
    /// For a token that ends a value or a type, this gives its struct or block, if it has one.
    types: HashMap<usize, Declaration>,
    /// These brackets end a type, as in `float[4] a` and `buffer B { ... } b`.
    type_ends: HashSet<usize>,
    /// Within a directive, this is the index of its `#`.
    directive: Option<usize>,
}

impl<'t> Names<'t> {
    /// Gives a token, or an empty one for an index before the first or after the last.
    fn at(&self, index: usize) -> &'t str {
        self.tokens.get(index).copied().unwrap_or_default()
    }

    fn before(&self, index: usize) -> &'t str {
        self.at(index.wrapping_sub(1))
    }

    fn step(&mut self, index: usize) -> Meaning {
        match self.at(index) {
            "#" if self.directive.is_none() => self.directive = Some(index),
            END_OF_DIRECTIVE => self.end_directive(),
            // A function's body, or a loop's, goes on in the scope of its header.
            ")" if self.at(index + 1) == "{" => self.scope.declaring = None,
            "{" if self.before(index) == ")" => self.scope.opened_at = index,
            "(" | "[" | "{" => self.open(index),
            ")" | "]" | "}" => self.close(index),
            ";" => self.scope.declaring = None,
            word if is_word(word) => return self.word(index),
            _ => {}
        }
        Meaning::NoName
    }

    fn open(&mut self, index: usize) {
        let name = index.wrapping_sub(1);
        let is_declared = self.visible.get(self.at(name)).and_then(|it| it.last()) == Some(&name);
        let owner = (self.at(index) == "{" && is_declared).then_some(name);
        if let Some(owner) = owner {
            self.types.insert(owner, owner);
        }
        self.outer.push(self.scope);
        let names_before = self.in_order.len();
        self.scope = Scope { opened_at: index, names_before, owner, declaring: None };
    }

    fn close(&mut self, index: usize) {
        // A macro may close what it has not opened.
        if self.directive.is_some_and(|start| self.scope.opened_at <= start + 2) {
            return;
        }
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.scope, outer);
        let subject = closed.opened_at.wrapping_sub(1);
        self.inherit_type(index, subject);
        if closed.owner.is_some() || (self.at(index) == "]" && self.ends_a_type(subject)) {
            self.type_ends.insert(index);
        }
        // The counter of a loop with no braces lives on, and so do the members of a block with no name.
        let is_nameless_block =
            closed.owner.is_some() && self.at(index + 1) == ";" && self.before(subject) != "struct";
        let is_loop = self.at(index) == ")" && self.at(subject) == "for";
        if !is_nameless_block && !is_loop {
            self.forget(closed.names_before);
        }
    }

    fn end_directive(&mut self) {
        let Some(start) = self.directive.take() else { return };
        while self.scope.opened_at > start {
            self.forget(self.scope.names_before);
            // After an unmatched `) {`, even the outermost scope can seem to have opened here.
            self.scope = self.outer.pop().unwrap_or_default();
        }
    }

    fn forget(&mut self, keep: usize) {
        for name in self.in_order.drain(keep..) {
            self.visible.get_mut(name).and_then(Vec::pop);
        }
    }

    fn ends_a_type(&self, index: usize) -> bool {
        let token = self.at(index);
        (is_word(token) && !BEFORE_A_USE.contains(&token)) || self.type_ends.contains(&index)
    }

    fn word(&mut self, index: usize) -> Meaning {
        let word = self.at(index);
        let before = self.before(index);
        if let Some(start) = self.directive {
            match (self.at(start + 1), index - start) {
                (_, 1) | ("version" | "extension" | "pragma" | "include", _) => {
                    return Meaning::NoName;
                }
                ("define", 2) => {
                    let found = self.declare(index);
                    self.open(index);
                    return found;
                }
                // The brackets that touch a macro's name hold its parameters.
                ("define", _) if self.scope.opened_at == start + 3 => {
                    self.scope.names_before += 1;
                    return self.declare(index);
                }
                _ => {}
            }
        }
        let is_qualifier =
            self.before(self.scope.opened_at) == "layout" && ["(", ","].contains(&before);
        if is_qualifier || word == "main" {
            return Meaning::NoName;
        }
        if before == "." {
            return self.member(index);
        }
        if let Some(its_type) = self.type_declared_at(index) {
            self.scope.declaring = Some(its_type);
            self.inherit_type(index, its_type);
            return self.declare(index);
        }
        match self.visible.get(word).and_then(|all| all.last().copied()) {
            Some(declaration) => {
                self.inherit_type(index, declaration);
                Meaning::Name(declaration)
            }
            // This is a built-in function, even if a variable elsewhere is called `step` or `min`.
            None if self.at(index + 1) == "(" && self.directive.is_none() => Meaning::NoName,
            None => Meaning::Unknown,
        }
    }

    /// If the word here is being declared, this gives the index of its type.
    fn type_declared_at(&self, index: usize) -> Option<usize> {
        let last = index.checked_sub(1)?;
        let is_in_condition = self.directive.is_some_and(|start| self.at(start + 1) != "define");
        let is_keyword = AFTER_A_QUALIFIER.contains(&self.at(index));
        if is_in_condition || is_keyword || !AFTER_A_DECLARED_NAME.contains(&self.at(index + 1)) {
            return None;
        }
        match self.at(last) {
            // In `f(float a, vec2[2] b)`, the word after the comma is a type.
            "," => self.scope.declaring.filter(|_| !self.is_in_parameters()),
            _ => self.ends_a_type(last).then_some(last),
        }
    }

    fn is_in_parameters(&self) -> bool {
        let opened_at = self.scope.opened_at;
        self.at(opened_at) == "(" && self.before(opened_at) != "for"
    }

    fn declare(&mut self, index: usize) -> Meaning {
        let name = self.at(index);
        self.visible.entry(name).or_default().push(index);
        self.in_order.push(name);
        self.first.entry(name).or_insert(index);
        if self.scope.owner.is_some() {
            self.members.insert((self.scope.owner, name), index);
            self.members.entry((None, name)).or_insert(index);
        }
        Meaning::Name(index)
    }

    fn member(&mut self, index: usize) -> Meaning {
        let name = self.at(index);
        let owner = self.types.get(&index.wrapping_sub(2)).copied();
        let is_swizzle = |set: &&str| name.len() <= 4 && name.chars().all(|it| set.contains(it));
        let is_built_in =
            ["xyzw", "rgba", "stpq"].iter().any(is_swizzle) || self.at(index + 1) == "(";
        match self.members.get(&(owner, name)).copied() {
            Some(declaration) if owner.is_some() || !is_built_in => {
                self.inherit_type(index, declaration);
                Meaning::Name(declaration)
            }
            None if !is_built_in => Meaning::Unknown,
            _ => Meaning::NoName,
        }
    }

    fn inherit_type(&mut self, index: usize, from: usize) {
        if let Some(&known) = self.types.get(&from) {
            self.types.insert(index, known);
        }
    }
}
