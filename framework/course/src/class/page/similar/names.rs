//! Replacing each name in a shader with the number of its declaration.
//!
//! Only what the student declares is a name, so keywords, built-ins, swizzles and what the lab's
//! includes define stay as they are, with no list of them. The shader need not compile.

use std::collections::{HashMap, HashSet};

use super::shader::END_OF_DIRECTIVE;
use super::tokens::is_word;

/// A word after one of these is used there, not declared.
const BEFORE_A_USE: [&str; 4] = ["return", "else", "do", "case"];
/// These can stand where a name would, as in `precision highp float;` and `layout(std430) buffer;`.
const AFTER_A_QUALIFIER: [&str; 4] = ["buffer", "uniform", "float", "int"];
const AFTER_A_DECLARED_NAME: [&str; 7] = ["=", ";", ",", "(", ")", "[", "{"];

/// This is the place of the token that declares a name.
type Declaration = usize;

pub(super) fn numbered(tokens: &[String]) -> Vec<String> {
    let tokens = Vec::from_iter(tokens.iter().map(String::as_str));
    let mut names = Names { tokens: &tokens, ..Names::default() };
    let found = Vec::from_iter((0..tokens.len()).map(|place| names.step(place)));
    let token = |(place, found): (usize, Found)| {
        let declaration = match found {
            Found::Name(declaration) => Some(declaration),
            Found::Unknown => names.first.get(tokens[place]).copied(),
            Found::NoName => None,
        };
        declaration.map_or(tokens[place].into(), |declaration| format!("${declaration}"))
    };
    found.into_iter().enumerate().map(token).collect()
}

enum Found {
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
    /// It lists the members of this struct or block.
    owner: Option<Declaration>,
    /// A comma here leads to another name of the type at this place.
    declaring: Option<usize>,
}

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
    /// The place of the `#`, while within a directive.
    directive: Option<usize>,
}

impl<'t> Names<'t> {
    fn at(&self, place: usize) -> &'t str {
        self.tokens.get(place).copied().unwrap_or_default()
    }

    fn before(&self, place: usize) -> &'t str {
        self.at(place.wrapping_sub(1))
    }

    fn step(&mut self, place: usize) -> Found {
        match self.at(place) {
            "#" if self.directive.is_none() => self.directive = Some(place),
            END_OF_DIRECTIVE => self.end_directive(),
            // A function's body, or a loop's, goes on in the scope of its header.
            ")" if self.at(place + 1) == "{" => self.scope.declaring = None,
            "{" if self.before(place) == ")" => self.scope.opened_at = place,
            "(" | "[" | "{" => self.open(place),
            ")" | "]" | "}" => self.close(place),
            ";" => self.scope.declaring = None,
            word if is_word(word) => return self.word(place),
            _ => {}
        }
        Found::NoName
    }

    fn open(&mut self, place: usize) {
        let name = place.wrapping_sub(1);
        let is_declared = self.visible.get(self.at(name)).and_then(|it| it.last()) == Some(&name);
        let owner = (self.at(place) == "{" && is_declared).then_some(name);
        self.types.extend(owner.map(|owner| (owner, owner)));
        self.outer.push(self.scope);
        let names_before = self.in_order.len();
        self.scope = Scope { opened_at: place, names_before, owner, declaring: None };
    }

    fn close(&mut self, place: usize) {
        // A macro may close what it has not opened.
        if self.directive.is_some_and(|start| self.scope.opened_at <= start + 2) {
            return;
        }
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.scope, outer);
        let subject = closed.opened_at.wrapping_sub(1);
        self.inherit_type(place, subject);
        if closed.owner.is_some() || (self.at(place) == "]" && self.ends_a_type(subject)) {
            self.type_ends.insert(place);
        }
        // The counter of a loop with no braces lives on, and so do the members of a block with no name.
        let is_nameless_block =
            closed.owner.is_some() && self.at(place + 1) == ";" && self.before(subject) != "struct";
        let is_loop = self.at(place) == ")" && self.at(subject) == "for";
        if !is_nameless_block && !is_loop {
            self.forget(closed.names_before);
        }
    }

    fn end_directive(&mut self) {
        let Some(start) = self.directive.take() else { return };
        while self.scope.opened_at > start {
            self.forget(self.scope.names_before);
            self.scope = self.outer.pop().unwrap_or_default();
        }
    }

    fn forget(&mut self, keep: usize) {
        for name in self.in_order.drain(keep..) {
            self.visible.get_mut(name).and_then(Vec::pop);
        }
    }

    fn ends_a_type(&self, place: usize) -> bool {
        let token = self.at(place);
        (is_word(token) && !BEFORE_A_USE.contains(&token)) || self.type_ends.contains(&place)
    }

    fn word(&mut self, place: usize) -> Found {
        let word = self.at(place);
        let before = self.before(place);
        if let Some(start) = self.directive {
            match (self.at(start + 1), place - start) {
                (_, 1) | ("version" | "extension" | "pragma" | "include", _) => {
                    return Found::NoName;
                }
                ("define", 2) => {
                    let found = self.declare(place);
                    self.open(place);
                    return found;
                }
                // The brackets that touch a macro's name hold its parameters.
                ("define", _) if self.scope.opened_at == start + 3 => {
                    self.scope.names_before += 1;
                    return self.declare(place);
                }
                _ => {}
            }
        }
        let is_qualifier =
            self.before(self.scope.opened_at) == "layout" && ["(", ","].contains(&before);
        if is_qualifier || word == "main" {
            return Found::NoName;
        }
        if before == "." {
            return self.member(place);
        }
        if let Some(its_type) = self.type_declared_at(place) {
            self.scope.declaring = Some(its_type);
            self.inherit_type(place, its_type);
            return self.declare(place);
        }
        match self.visible.get(word).and_then(|all| all.last().copied()) {
            Some(declaration) => {
                self.inherit_type(place, declaration);
                Found::Name(declaration)
            }
            // This is a built-in function, even if a variable elsewhere is called `step` or `min`.
            None if self.at(place + 1) == "(" && self.directive.is_none() => Found::NoName,
            None => Found::Unknown,
        }
    }

    /// If the word here is being declared, this gives the place of its type.
    fn type_declared_at(&self, place: usize) -> Option<usize> {
        let last = place.checked_sub(1)?;
        let is_in_condition = self.directive.is_some_and(|start| self.at(start + 1) != "define");
        let is_keyword = AFTER_A_QUALIFIER.contains(&self.at(place));
        if is_in_condition || is_keyword || !AFTER_A_DECLARED_NAME.contains(&self.at(place + 1)) {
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

    fn declare(&mut self, place: usize) -> Found {
        let name = self.at(place);
        self.visible.entry(name).or_default().push(place);
        self.in_order.push(name);
        self.first.entry(name).or_insert(place);
        if self.scope.owner.is_some() {
            self.members.insert((self.scope.owner, name), place);
            self.members.entry((None, name)).or_insert(place);
        }
        Found::Name(place)
    }

    fn member(&mut self, place: usize) -> Found {
        let name = self.at(place);
        let owner = self.types.get(&place.wrapping_sub(2)).copied();
        let is_swizzle = |set: &&str| name.len() <= 4 && name.chars().all(|it| set.contains(it));
        let is_built_in =
            ["xyzw", "rgba", "stpq"].iter().any(is_swizzle) || self.at(place + 1) == "(";
        match self.members.get(&(owner, name)).copied() {
            Some(declaration) if owner.is_some() || !is_built_in => {
                self.inherit_type(place, declaration);
                Found::Name(declaration)
            }
            None if !is_built_in => Found::Unknown,
            _ => Found::NoName,
        }
    }

    fn inherit_type(&mut self, place: usize, from: usize) {
        let known = self.types.get(&from).copied();
        self.types.extend(known.map(|known| (place, known)));
    }
}
