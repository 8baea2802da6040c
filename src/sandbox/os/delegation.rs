//! Finds the cgroup that we are in, and whether instances may have their own beneath it.

use super::cgroup::{Cgroup, number};
use std::fs;
use std::path::{Path, PathBuf};

/// Our own cgroup, with the controllers that its children get.
#[derive(Default)]
pub struct Delegation {
    pub parent: Cgroup,
    /// The v2 leaf that we moved into so that controllers could be enabled above it.
    leaf: Option<PathBuf>,
}

impl Delegation {
    pub fn acquire() -> Self {
        let own = own_cgroup();
        let writable = |folder: Option<PathBuf>| {
            folder.filter(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok())
        };
        if !own.unified {
            let [memory, pids, cpu] = [own.memory, own.pids, own.cpu].map(writable);
            return Self { parent: Cgroup { unified: false, memory, pids, cpu }, leaf: None };
        }
        let Some(folder) = writable(own.cpu) else { return Self::default() };
        let leaf = enable_controllers(&folder);
        let enabled = words(&folder.join("cgroup.subtree_control"));
        let with = |name: &str| enabled.iter().any(|word| word == name).then(|| folder.clone());
        let (memory, pids) = (with("memory"), with("pids"));
        Self { parent: Cgroup { unified: true, memory, pids, cpu: Some(folder) }, leaf }
    }
}

impl Drop for Delegation {
    fn drop(&mut self) {
        if let (Some(leaf), Some(own)) = (&self.leaf, &self.parent.cpu) {
            for controller in ["-memory", "-pids"] {
                let _ = fs::write(own.join("cgroup.subtree_control"), controller);
            }
            let _ = fs::write(own.join("cgroup.procs"), "0");
            let _ = fs::remove_dir(leaf);
        }
    }
}

/// v2 gives controllers only to the children of a cgroup that has no processes. If we are
/// alone in our cgroup, we move into a new leaf, which is returned. A cgroup that we share,
/// as with a shell, is left as it is.
fn enable_controllers(own: &Path) -> Option<PathBuf> {
    let pid = std::process::id().to_string();
    if words(&own.join("cgroup.procs")) != [pid.as_str()] {
        return None;
    }
    let leaf = own.join(format!("grade-{pid}"));
    fs::create_dir(&leaf).ok()?;
    if fs::write(leaf.join("cgroup.procs"), "0").is_ok() {
        for controller in ["+memory", "+pids"] {
            let _ = fs::write(own.join("cgroup.subtree_control"), controller);
        }
    }
    Some(leaf)
}

/// The tightest memory limit on our cgroup and those above it, as a container sets.
pub fn inherited_memory_limit() -> Option<u64> {
    let own = own_cgroup();
    let file = if own.unified { "memory.max" } else { "memory.limit_in_bytes" };
    own.memory?.ancestors().filter_map(|folder| number(&folder.join(file))).min()
}

fn own_cgroup() -> Cgroup {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap_or_default();
    let find = |controller| locate(&memberships, &mounts, controller);
    match find("memory") {
        None => Cgroup { unified: true, memory: find(""), pids: find(""), cpu: find("") },
        memory => Cgroup { unified: false, memory, pids: find("pids"), cpu: find("cpuacct") },
    }
}

/// The folder of our cgroup under a v1 controller, or in the v2 tree if `controller` is empty.
fn locate(memberships: &str, mounts: &str, controller: &str) -> Option<PathBuf> {
    let lists = |names: &str| names.split(',').any(|name| name == controller);
    let path = memberships.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        lists(controllers).then_some(Path::new(path))
    })?;
    mounts.lines().find_map(|line| {
        let (mount, filesystem) = line.split_once(" - ")?;
        let fits = match filesystem.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => controller.is_empty(),
            ["cgroup", _, options] => lists(options),
            _ => false,
        };
        let mut fields = mount.split(' ').skip(3);
        let (root, point) = (fields.next()?, fields.next()?);
        fits.then_some(Path::new(point).join(path.strip_prefix(root).ok()?))
    })
}

fn words(file: &Path) -> Vec<String> {
    fs::read_to_string(file).unwrap_or_default().split_whitespace().map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_our_folder_where_a_container_mounts_only_its_own_subtree() {
        let memberships = "3:cpu,cpuacct:/docker/abc/job\n0::/user.slice\n";
        let mounts = "30 25 0:26 /docker/abc /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n\
                      31 25 0:27 / /cg/unified rw shared:4 - cgroup2 cgroup2 rw\n";
        assert_eq!(locate(memberships, mounts, "cpuacct"), Some("/cg/cpu/job".into()));
        assert_eq!(locate(memberships, mounts, ""), Some("/cg/unified/user.slice".into()));
        assert_eq!(locate(memberships, mounts, "memory"), None);
    }
}
