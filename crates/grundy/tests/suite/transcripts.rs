//! Every `console` block of the manual is run, and must print what it shows.
//!
//! A line `...` stands for any lines, and `...` within a line for any text. A `python` block whose first line is a
//! comment such as `# take.py` is saved under that name for the commands after it. A page's commands share one empty
//! directory, in which `examples` and `benchmarks` are those of the repository.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::program::{PROGRAM, Run, root};

fn pages() -> Vec<PathBuf> {
    let files = [root(), root().join("docs")].into_iter().flat_map(|directory| fs::read_dir(directory).unwrap());
    let mut pages: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.sort();
    pages
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// Whether `actual` is the `pieces` in order, with anything between them.
fn fits<P, A>(pieces: &[&[P]], actual: &[A], same: &impl Fn(&P, &A) -> bool) -> bool {
    let Some((first, others)) = pieces.split_first() else { return true };
    let begins = actual.len() >= first.len() && first.iter().zip(actual).all(|(shown, actual)| same(shown, actual));
    match others {
        [] => begins && actual.len() == first.len(),
        _ => begins && (first.len()..=actual.len()).any(|at| fits(others, &actual[at..], same)),
    }
}

fn shows(shown: &str, actual: &str) -> bool {
    let lines = |text| str::trim_end(text).lines().map(str::trim_end).collect::<Vec<&str>>();
    let same_line = |shown: &&str, actual: &&str| {
        fits(&shown.split("...").map(str::as_bytes).collect::<Vec<_>>(), actual.as_bytes(), &u8::eq)
    };
    fits(&lines(shown).split(|line| line.trim() == "...").collect::<Vec<_>>(), &lines(actual), &same_line)
}

/// What went differently on one page.
fn differences(page: &Path) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    for shared in ["examples", "benchmarks"] {
        std::os::unix::fs::symlink(root().join(shared), directory.path().join(shared)).unwrap();
    }
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut differences = Vec::new();
    for (language, block) in blocks(&fs::read_to_string(page).unwrap()) {
        let name = block.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|name| name.ends_with(".py"));
        if let ("python", Some(name)) = (language, name) {
            fs::write(directory.path().join(name), format!("{block}\n")).unwrap();
        }
        for step in format!("\n{block}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(&directory).env("PATH", &path);
            let Run { status, stdout, stderr } = Run::of(&mut shell, b"");
            if !shows(shown, &stdout) {
                differences.push(format!("{}: $ {command}\n{stdout}{stderr}(status {status})", page.display()));
            }
        }
    }
    differences
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let differences: Vec<String> = pages().iter().flat_map(|page| differences(page)).collect();
    assert!(differences.is_empty(), "\n{}", differences.join("\n\n"));
}

#[test]
fn links_between_pages_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            if !target.is_empty() && !target.contains("://") && !page.with_file_name(target).exists() {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}

#[test]
fn dots_stand_for_any_text_or_lines() {
    assert!(shows("a\n...\nd ... f", "a\nb\nc\nd e f\n"));
    assert!(!shows("a\nb", "a\nb\nc") && !shows("a...c", "abd") && !shows("", "a"));
}
