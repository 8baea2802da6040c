//! What the cache finds again, and what it must not.

use super::Cache;
use super::key::Key;
use crate::files::Digest;
use std::fs;
use std::path::Path;

fn open(folder: &Path, limit: u64, is_fresh: bool) -> Cache {
    Cache::open_in(folder, limit, is_fresh, |warning| panic!("{warning}")).unwrap()
}

fn input_key(name: &str) -> Key<'static> {
    Key::GeneratedInput { recipe: Digest::of(&name) }
}

#[test]
fn a_fresh_command_reuses_only_toolchains_and_its_own_work() {
    let (folder, flags) = (tempfile::tempdir().unwrap(), Key::WorkingFlags { toolchain: Digest::of(&"a") });
    let earlier = open(folder.path(), u64::MAX, false);
    [flags, input_key("a")].into_iter().for_each(|key| earlier.put_record(key, &1));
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
fn the_last_command_to_end_trims_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let [first, last] = [(); 2].map(|()| open(folder.path(), 100_000, false));
    let files =
        [1, 2, 3].map(|byte| first.put_file(|| Ok(std::io::Cursor::new(vec![byte; 60_000]))).unwrap().1);
    let kept = || files.iter().filter(|file| file.exists()).count();
    drop(first);
    assert_eq!(kept(), 3);
    drop(last);
    assert_eq!(kept(), 1);
}
