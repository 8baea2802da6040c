//! Which system calls a run may make.
//!
//! The filter is an allow-list, and any other call fails with `ENOSYS`. That covers network sockets,
//! keyrings, io_uring, System V IPC, POSIX queues, `ptrace`, `memfd_create`, `clone3`, the x32 numbers and
//! whatever a later kernel adds. A call through a foreign ABI kills the process.

use crate::error::{Error, Result};
use crate::sandbox::command::Role;
use crate::sandbox::tier::Tier;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_dup, SYS_dup3, SYS_fcntl,
    SYS_flock, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_mkdirat, SYS_mknodat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask, SYS_pipe2, SYS_splice, SYS_tee,
    SYS_vmsplice, SYS_copy_file_range, SYS_readahead, RENAMEAT, SENDFILE, FADVISE,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier, SYS_get_mempolicy,
    // Processes and threads
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_prctl, SYS_personality, SYS_getpid,
    SYS_getppid, SYS_gettid, SYS_getpgid, SYS_setpgid, SYS_getsid, SYS_setsid, SYS_getrusage,
    SYS_getpriority, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    GETRLIMIT, SETRLIMIT,
    // Signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_kill, SYS_tgkill,
    SYS_tkill,
    // Time and waiting
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_gettimeofday, SYS_nanosleep,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_eventfd2,
    // Connected socket pairs, which runtimes use as pipes
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockopt,
    SYS_setsockopt, SYS_getsockname, SYS_getpeername,
    // Identity and the machine
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Calls that the reaper makes. Each needs capabilities, which a program lacks, or only
    // confines its caller further.
    SYS_mount, SYS_umount2, SYS_chroot, SYS_setgroups, SYS_setresuid, SYS_setresgid, SYS_capset,
    SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Calls that change a file's mode, owner or times. Landlock does not govern them.
const FILE_ATTRIBUTES: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod arch {
    use libc::*;
    pub use libc::{SYS_fadvise64 as FADVISE, SYS_getrlimit as GETRLIMIT, SYS_renameat as RENAMEAT};
    pub use libc::{SYS_sendfile as SENDFILE, SYS_setrlimit as SETRLIMIT};
    pub const OLDER_CALLS: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_dup2,
        SYS_mkdir, SYS_rmdir, SYS_mknod, SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_pipe,
        SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_getpgrp, SYS_alarm, SYS_pause, SYS_time, SYS_poll,
        SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
    ];
    pub const OLDER_FILE_ATTRIBUTES: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    /// Each call that opens a path, and which argument holds its flags.
    pub const OPENERS: &[(c_long, u8)] = &[(SYS_openat, 2), (SYS_open, 1)];
}

/// The kernel's generic table of system calls, which arm64 uses. `libc` lacks some of its numbers.
#[cfg(not(target_arch = "x86_64"))]
mod arch {
    use libc::c_long;
    pub const RENAMEAT: c_long = 38;
    pub const SENDFILE: c_long = 71;
    pub const GETRLIMIT: c_long = 163;
    pub const SETRLIMIT: c_long = 164;
    pub const FADVISE: c_long = 223;
    pub const OLDER_CALLS: &[c_long] = &[];
    pub const OLDER_FILE_ATTRIBUTES: &[c_long] = &[];
    pub const OPENERS: &[(c_long, u8)] = &[(libc::SYS_openat, 2)];
}

use arch::*;

/// An argument's position, and a test of its lower 32 bits.
type ArgumentTest = (u8, SeccompCmpOp, u64);
/// For each system call, rows of tests on its arguments. A call matches if all the tests of any one row hold,
/// or if it has no rows.
type Calls = BTreeMap<c_long, Vec<Vec<ArgumentTest>>>;

fn always<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Calls {
    calls.into_iter().map(|&call| (call, Vec::new())).collect()
}

fn one_of(argument: u8, values: &[u64]) -> Vec<Vec<ArgumentTest>> {
    values.iter().map(|&value| vec![(argument, SeccompCmpOp::Eq, value)]).collect()
}

fn masked(argument: u8, mask: c_int, values: &[c_int]) -> Vec<Vec<ArgumentTest>> {
    let row = |&value| vec![(argument, SeccompCmpOp::MaskedEq(mask as u64), value as u64)];
    values.iter().map(row).collect()
}

/// The allow-list is installed once, in the reaper, for both the full and the restricted tier.
#[allow(clippy::unnecessary_cast, reason = "the type of an ioctl number depends on the C library")]
pub fn install_allow_list(tier: Tier, role: Role) -> Result<()> {
    let mut calls = always([ALLOWED, OLDER_CALLS, FILE_ATTRIBUTES, OLDER_FILE_ATTRIBUTES].concat().iter());
    // A new user namespace would let a program mount a tmpfs of any size. Other kinds of
    // namespace need capabilities.
    calls.insert(SYS_clone, masked(0, CLONE_NEWUSER, &[0]));
    // Datagram socket pairs are refused, since a datagram socket can still send to any named socket.
    calls.insert(SYS_socketpair, masked(1, 0xf, &[SOCK_STREAM, SOCK_SEQPACKET]));
    // Some process pools listen on a named socket. Only the full tier has a
    // file tree and a network namespace of its own, which keep other programs' sockets out of reach.
    if tier == Tier::Full {
        let mut local_stream = masked(1, 0xf, &[SOCK_STREAM]);
        local_stream[0].push((0, SeccompCmpOp::Eq, AF_UNIX as u64));
        // A grader may talk to a server of its own, over its own loopback interface.
        for family in [AF_INET, AF_INET6].into_iter().filter(|_| role == Role::Grader) {
            for mut row in masked(1, 0xf, &[SOCK_STREAM, SOCK_DGRAM]) {
                row.push((0, SeccompCmpOp::Eq, family as u64));
                // A higher number would make the kernel load another protocol, such as SCTP.
                row.push((2, SeccompCmpOp::Le, IPPROTO_UDP as u64));
                local_stream.push(row);
            }
        }
        calls.insert(SYS_socket, local_stream);
        calls.extend(always(&[SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_connect]));
    }
    // These two calls may target only the caller. A process could otherwise change the limits or the affinity
    // of any other process of the same user.
    calls.insert(SYS_prlimit64, one_of(0, &[0]));
    calls.insert(SYS_sched_setaffinity, one_of(0, &[0]));
    // Only mode 0 of `fallocate` is allowed. Other modes reserve disk space past the limit on a file's size.
    calls.insert(SYS_fallocate, one_of(1, &[0]));
    // Some runtimes give up unless they may set a thread's priority, so these calls report
    // success and do nothing.
    let pretended = [SYS_sched_setscheduler, SYS_sched_setparam];
    install(always(&pretended), SeccompAction::Errno(0), SeccompAction::Allow)?;
    calls.extend(always(&pretended));
    // Python's `shutil.copytree` gives up on `ENOSYS`, and goes on if a file system has no extended attributes.
    let attributes =
        [SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr];
    install(always(&attributes), SeccompAction::Errno(EOPNOTSUPP as u32), SeccompAction::Allow)?;
    calls.extend(always(&attributes));
    let mut requests = vec![TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    // The only terminals within a grader's reach are those that it has made in its own `/dev/pts`.
    if tier == Tier::Full && role == Role::Grader {
        requests.extend([
            TIOCGPTN,
            TIOCSPTLCK,
            TIOCGPTPEER,
            TIOCSCTTY,
            TIOCSWINSZ,
            TIOCGPGRP,
            TIOCSPGRP,
            TCFLSH,
        ]);
        requests.extend([TCSETS, TCSETSW, TCSETSF, TCSETS2, TCSETSW2, TCSETSF2]);
    }
    calls.insert(
        SYS_ioctl,
        one_of(1, &Vec::from_iter(requests.into_iter().map(|request| request as u32 as u64))),
    );
    install(calls, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}

/// Installed in each program of the restricted tier, on top of the allow-list.
pub fn install_restricted(role: Role, landlock_scopes_signals: bool) -> Result<()> {
    const F_SETOWN_EX: u64 = 15;
    // These calls are ignored so that the whole run stays in one process group, which a single signal ends.
    let mut ignored = always(&[SYS_setsid, SYS_setpgid]);
    let mut refused = Calls::new();
    // Build tools set modes and times on their own output, and some give up if they cannot.
    let attributes = if matches!(role, Role::Compiler | Role::Grader) { &mut ignored } else { &mut refused };
    attributes.extend(always(FILE_ATTRIBUTES.iter().chain(OLDER_FILE_ATTRIBUTES)));
    // Before Linux 6.2 Landlock lets a file be emptied through an `open` that does not write.
    for &(call, flags) in OPENERS {
        refused.insert(call, masked(flags, O_TRUNC | 3, &[O_TRUNC, O_TRUNC | 3]));
    }
    if !landlock_scopes_signals {
        let own = std::process::id();
        let others = [own, own.wrapping_neg(), 0].map(|id| (0, SeccompCmpOp::Ne, u64::from(id)));
        refused.extend([SYS_kill, SYS_tgkill, SYS_tkill].map(|call| (call, vec![others.to_vec()])));
        // A descriptor's owner is sent a signal when the descriptor is ready, so setting an owner would be
        // another way to signal any process.
        refused.insert(SYS_fcntl, one_of(1, &[F_SETOWN as u64, F_SETOWN_EX]));
    }
    install(ignored, SeccompAction::Errno(0), SeccompAction::Allow)?;
    install(refused, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

fn install(calls: Calls, on_match: SeccompAction, otherwise: SeccompAction) -> Result<()> {
    let compile = || -> Result<BpfProgram, seccompiler::BackendError> {
        let condition = |(at, op, value)| SeccompCondition::new(at, SeccompCmpArgLen::Dword, op, value);
        let rule = |row: Vec<ArgumentTest>| {
            SeccompRule::new(row.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let mut rules = BTreeMap::new();
        for (call, rows) in calls {
            rules.insert(call as _, rows.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?.try_into()
    };
    let failed = |cause: &dyn std::fmt::Display| Error::judge(format!("cannot apply seccomp: {cause}"));
    seccompiler::apply_filter(&compile().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}
