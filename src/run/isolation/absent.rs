//! Where there is no isolation: no `Policy` can be made.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use super::{Layer, Stopped};
use crate::run::{Job, Profile, Streams};

const REASON: &str = "it needs Linux on x86-64 or ARM64";

pub(crate) fn isolation_layers() -> Vec<Layer> {
    vec![Layer { name: "isolation", active: false, detail: REASON.into() }]
}

pub(in crate::run) enum Policy {}

impl Policy {
    pub(in crate::run) fn new<'a>(_: impl Iterator<Item = &'a Path>) -> Result<Self, String> {
        Err(REASON.into())
    }

    pub(in crate::run) fn rules(&self, _: &Job, _: Streams) -> anyhow::Result<OwnedFd> {
        match *self {}
    }
}

pub(in crate::run) struct Confinement;

impl Confinement {
    pub(in crate::run) fn new() -> Self {
        Self
    }

    pub(in crate::run) fn entrance(&self, _: OwnedFd, _: Profile) -> fn() -> io::Result<()> {
        || Err(io::ErrorKind::Unsupported.into())
    }

    pub(in crate::run) fn gated(_: OwnedFd) -> impl FnMut() -> io::Result<OwnedFd> + use<> {
        || Err(io::ErrorKind::Unsupported.into())
    }
}

pub(in crate::run) struct Gate(OwnedFd);

impl Gate {
    pub(in crate::run) fn new(listener: OwnedFd) -> Self {
        Self(listener)
    }

    pub(in crate::run) fn next(&self) -> io::Result<Stopped> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(in crate::run) fn let_through(&self, _: Stopped) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
