use std::fs;
use std::path::Path;

use fastrand::Rng;
use grundy_core::{Budget, ErrorKind, Result};

use super::{code, one_thread, values};
use crate::{Survey, survey};

fn run(text: &str, to: u64, path: &Path) -> Result<Survey> {
    survey(&code(text), Some(to), Some(path), &one_thread())
}

#[test]
fn a_resumed_run_gives_the_same_values_and_report() {
    for (text, first, last) in [("0.6", 9000, 30_000), ("0.161", 30_000, 50_000), ("0.3F", 300, 500), ("0.77", 50, 500)]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        run(text, first, &path).unwrap();
        let direct = survey(&code(text), Some(last), None, &one_thread()).unwrap();
        let expected = values(&code(text), last + 1, &one_thread());
        // The second time, the file holds everything.
        for resumed in [run(text, last, &path).unwrap(), run(text, last, &path).unwrap()] {
            assert!((0..=last).all(|heap| resumed.values.value(heap) == expected[heap as usize].into()), "{text}");
            assert_eq!((resumed.heaps, &resumed.period, resumed.rare), (direct.heaps, &direct.period, direct.rare));
        }
        assert_eq!(run(text, 20, &path).unwrap().heaps, 21);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn the_format_is_the_documented_one() {
    let folder = tempfile::tempdir().unwrap();
    run(".6", 3, &folder.path().join("run")).unwrap();
    let numbers = [[1, 0, 0, 0, 1, 0, 0, 0], 4_u64.to_le_bytes(), 7_u64.to_le_bytes(), 3_u64.to_le_bytes()].concat();
    let content = [b"grundy heaps\r\n\x1a\n", numbers.as_slice(), b"1..1:6;0.6", &[0, 0, 1, 2]].concat();
    let checksum = crc32fast::hash(&content).to_le_bytes();
    assert_eq!(fs::read(folder.path().join("run")).unwrap(), [content.as_slice(), &checksum].concat());
}

#[test]
fn any_damage_is_refused_and_left_as_it_was() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(11));
    let path = folder.path().join("run");
    run("0.6", 100, &path).unwrap();
    let whole = fs::read(&path).unwrap();
    for _ in 0..500 {
        let (mut damaged, at) = (whole.clone(), random.usize(..whole.len()));
        match random.u8(..4) {
            0 => damaged.truncate(at),
            1 => damaged.insert(at, random.u8(..)),
            2 => damaged[at % 48] ^= random.u8(1..),
            _ => damaged[at] ^= 1 << random.u8(..8),
        }
        fs::write(&path, &damaged).unwrap();
        assert_eq!(run("0.6", 200, &path).unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
}

#[test]
fn values_that_are_not_the_games_are_refused_despite_their_checksum() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(12));
    for text in ["0.6", "subtract:2,700", "0.F6"] {
        let path = folder.path().join(text.replace(':', "-"));
        run(text, 100, &path).unwrap();
        let whole = fs::read(&path).unwrap();
        for _ in 0..20 {
            let mut forged = whole[..whole.len() - 4].to_vec();
            forged[whole.len() - 5 - random.usize(..100)] ^= random.u8(1..);
            forged.extend(crc32fast::hash(&forged).to_le_bytes());
            fs::write(&path, &forged).unwrap();
            assert!(run(text, 200, &path).unwrap_err().message().contains("are not those of"));
        }
    }
}

#[test]
fn another_games_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    run("0.6", 100, &path).unwrap();
    assert!(run("0.61", 100, &path).unwrap_err().message().contains("belongs to 0.6, not to 0.61"));
    assert!(run("0.60", 100, &path).is_ok());
    assert!(run("0.6", 100, folder.path()).unwrap_err().message().contains("not a regular file"));
}

#[test]
fn a_failed_save_keeps_the_last_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    run("0.6", 100, &path).unwrap();
    let saved = fs::read(&path).unwrap();
    fs::create_dir(folder.path().join("run.grundy-partial")).unwrap();
    assert!(run("0.6", 200, &path).unwrap_err().to_string().contains("still holds the 101 heaps"));
    assert_eq!(fs::read(&path).unwrap(), saved);
}

#[test]
fn a_run_that_reaches_its_limit_saves_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (path, tight) = (folder.path().join("run"), Budget::default().share(None, 1 << 20, 1));
    let error = survey(&code("0.106"), None, Some(&path), &tight).unwrap_err();
    assert!(error.kind() == ErrorKind::Memory && error.to_string().contains("resumes from there"), "{error}");
    assert!(fs::metadata(&path).unwrap().len() > 100_000);
}
