//! The three strengths of confinement.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Namespaces and seccomp
    Full,
    /// Landlock and seccomp
    Restricted,
    /// Limits only: programs can do whatever you can
    None,
}

impl Tier {
    pub const STRONGEST_FIRST: [Tier; 3] = [Tier::Full, Tier::Restricted, Tier::None];

    pub fn name(self) -> &'static str {
        match self {
            Tier::Full => "full",
            Tier::Restricted => "restricted",
            Tier::None => "none",
        }
    }

    pub fn is_at_least(self, other: Tier) -> bool {
        self == other || self == Tier::Full || other == Tier::None
    }

    pub fn how_to_get(self) -> &'static str {
        match self {
            Tier::None => "make sure that the temporary folder (TMPDIR) is writable",
            _ if !cfg!(target_os = "linux") => "use Linux, for example in a virtual machine",
            Tier::Full => {
                "allow user namespaces: on Ubuntu `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`, in Docker `--security-opt \
                 seccomp=unconfined --security-opt apparmor=unconfined --security-opt \
                 systempaths=unconfined`, elsewhere `sudo sysctl user.max_user_namespaces=10000`"
            }
            Tier::Restricted => "use Linux 5.13 or later with `landlock` in the `lsm=` boot option",
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
