//! What the cache finds again, and what it must not.

use super::key::Key;
use super::{Cache, CacheHome};
use crate::files::Digest;
use std::fs;
use std::path::Path;

fn open(folder: &Path, limit: u64, is_fresh: bool) -> Cache {
    Cache::open(&CacheHome { location: folder.into(), limit }, is_fresh, |warning| panic!("{warning}"))
        .unwrap()
}

fn input_key(name: &str) -> Key<'static> {
    Key::GeneratedInput { recipe: Digest::of(&name) }
}

#[test]
fn a_fresh_command_reuses_only_toolchains_and_its_own_work() {
    let (folder, flags) = (tempfile::tempdir().unwrap(), Key::WorkingFlags { toolchain: Digest::of(&"a") });
    let earlier = open(folder.path(), u64::MAX, false);
    for key in [flags, input_key("a")] {
        earlier.put_record(key, &1);
    }
    let fresh = open(folder.path(), u64::MAX, true);
    fresh.put_record(input_key("b"), &2);
    let keys = [flags, input_key("a"), input_key("b")];
    assert_eq!(keys.map(|key| fresh.record::<u32>(key)), [Some(1), None, Some(2)]);
    assert_eq!(keys.map(|key| earlier.record::<u32>(key)), [Some(1), Some(1), Some(2)]);
}

#[test]
fn a_damaged_record_or_file_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, makes) = (open(folder.path(), u64::MAX, false), std::cell::Cell::new(0));
    let make = || {
        makes.set(makes.get() + 1);
        cache.put_file(|| Ok(&b"1 2"[..]))
    };
    let get = || cache.made_file(input_key("a"), make).unwrap();
    assert_eq!((get(), makes.get()), (get(), 1));
    let record = cache.root.join("tests").join(input_key("a").digest().to_string());
    for (damaged, makes_after) in [(get(), 2), (record, 3)] {
        fs::write(damaged, "9 9\n9").unwrap();
        assert_eq!((fs::read(get()).unwrap(), makes.get()), (b"1 2".to_vec(), makes_after));
    }
}

#[test]
fn the_cache_is_trimmed_under_a_running_job_but_for_what_that_job_has_used() {
    let folder = tempfile::tempdir().unwrap();
    let put =
        |cache: &Cache, byte: u8| cache.put_file(|| Ok(std::io::Cursor::new(vec![byte; 60_000]))).unwrap();
    let earlier = [1, 2, 3].map(|byte| put(&open(folder.path(), u64::MAX, false), byte));
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
    for (_, file) in &earlier {
        fs::File::open(file).unwrap().set_times(fs::FileTimes::new().set_accessed(long_ago)).unwrap();
    }

    let running = open(folder.path(), 100_000, false);
    running.file(earlier[1].0).unwrap();
    let (_, added) = put(&open(folder.path(), 100_000, false), 4);
    let kept = || [&earlier[0].1, &earlier[1].1, &earlier[2].1, &added].map(|file| file.exists());
    assert_eq!(kept(), [false, true, false, true]);
    drop(running);
    assert_eq!(kept().iter().filter(|is_kept| **is_kept).count(), 1);
}

#[test]
fn a_killed_jobs_drafts_go_and_a_running_jobs_stay() {
    let folder = tempfile::tempdir().unwrap();
    let running = open(folder.path(), u64::MAX, false);
    let (draft, left_behind) = (running.draft().unwrap(), running.root.join("drafts/killed/lock"));
    crate::files::write_atomically(&left_behind, std::io::empty()).unwrap();
    drop(open(folder.path(), u64::MAX, false));
    assert_eq!((draft.path().exists(), left_behind.exists()), (true, false));
}
