//! Downloads and sheets are built here, with the `zip` crate: a writer apart from the reader.

#![cfg(test)]

mod attachments;
mod blackboard;
mod brightspace;
mod classes;
mod downloads;
mod gradescope;
mod matching;
mod sheets;
mod submissions;
mod tables;
mod tars;
mod unreadable;
mod untrusted;
