//! The `#include` lines of C and C++, read without the cost of a parse.

use crate::files::File;

const MAX_DEPTH: usize = 4;

/// The name in each `#include` line of `text`, as written.
pub fn all(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(included)
}

/// The headers that `unit` includes before any code or macro that could change their meaning.
/// `is_harmless` tells the system's headers from those after which nothing is certain.
pub fn leading(unit: &File, files: &[File], is_harmless: fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    let mut file = unit;
    for depth in 0..MAX_DEPTH {
        let text = file.text();
        let mut lines = opening_lines(&text).peekable();
        if depth > 0 {
            skip_guard(&mut lines);
        }
        let mut own_header = None;
        for line in lines.filter(|line| !is_inert(line)) {
            let Some(name) = included(line) else { break };
            own_header = files
                .iter()
                .find(|other| other.name().eq_ignore_ascii_case(name));
            if own_header.is_some() || !is_harmless(name) {
                break;
            }
            found.push(name.to_owned());
        }
        match own_header {
            Some(header) if header.folder() == file.folder() => file = header,
            _ => break,
        }
    }
    found
}

fn included(line: &str) -> Option<&str> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?;
    let (name, _) = rest
        .trim_start()
        .strip_prefix(['<', '"'])?
        .split_once(['>', '"'])?;
    Some(name)
}

fn is_inert(line: &str) -> bool {
    let starts = ["#pragma once", "#pragma warning", "#define _CRT_SECURE_NO_"];
    starts.iter().any(|start| line.starts_with(start))
}

fn skip_guard<'a>(lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) {
    if let Some(test) = lines.next_if(|line| line.starts_with("#ifndef ")) {
        let name = test.split_whitespace().nth(1);
        lines
            .next_if(|line| line.starts_with("#define ") && line.split_whitespace().nth(1) == name);
    }
}

/// Lines that are neither blank nor comments, up to the first that is hard to be sure of.
fn opening_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/")?.1;
                continue;
            }
            let (line, after) = rest.split_once('\n')?;
            if line.trim_end().ends_with('\\') {
                return None;
            }
            if line.starts_with("//") {
                rest = after;
                continue;
            }
            let code = &line[..["//", "/*"]
                .iter()
                .filter_map(|start| line.find(start))
                .min()
                .unwrap_or(line.len())];
            rest = &rest[code.len()..];
            return Some(code);
        }
    })
}
