//! These tests build downloads and sheets, and read them back.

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
