//! Isolation by Landlock and seccomp, neither of which needs root or namespaces.

mod calls;
mod files;
mod filter;
mod gate;
mod secrets;

use std::io;
use std::os::fd::OwnedFd;

use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

pub(in crate::run) use self::files::Policy;
use self::filter::Filter;
pub(in crate::run) use self::gate::Gate;
use super::Layer;
use crate::run::Profile;

pub(crate) fn isolation_layers() -> Vec<Layer> {
    let layer = |name, found: Result<String, String>| Layer {
        name,
        active: found.is_ok(),
        detail: found.unwrap_or_else(|reason| reason),
    };
    let landlock = files::landlock_version()
        .map(|version| format!("version {version}: no reading of answers, no writing elsewhere"));
    let seccomp = filter::availability()
        .map(|()| "no sockets, new processes, signals to others or tracing".to_owned());
    vec![layer("Landlock", landlock), layer("seccomp", seccomp)]
}



pub(in crate::run) struct Confinement {
    run: Filter,
    compile: Filter,
}

impl Confinement {
    pub(in crate::run) fn new() -> Self {
        let filter = |profile| Filter::compile(&calls::refusals(profile));
        Self { run: filter(Profile::Run), compile: filter(Profile::Compile) }
    }

    /// The steps by which a child confines itself for good.
    pub(in crate::run) fn entrance(
        &self,
        rules: OwnedFd,
        profile: Profile,
    ) -> impl FnMut() -> io::Result<()> + use<> {
        let mut filter = match profile {
            Profile::Run => self.run.clone(),
            Profile::Compile => self.compile.clone(),
        };
        move || {
            files::grant_own_facts(&rules);
            restrict(&rules)?;
            filter.install()
        }
    }

    /// The same for a fork server. The steps give the descriptor of its [`Gate`].
    pub(in crate::run) fn gated(rules: OwnedFd) -> impl FnMut() -> io::Result<OwnedFd> + use<> {
        let mut filter = Filter::compile(&calls::stops());
        move || {
            restrict(&rules)?;
            filter.install_with_listener()
        }
    }
}

fn restrict(rules: &OwnedFd) -> io::Result<()> {
    // This also keeps `exec` from handing root its capabilities back.
    set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    files::enforce(rules)
}
