//! `--report PID`: asks a running process for a report.

use crate::arguments::Arguments;
use crate::{FAILED, Failure};
use objc_report::request;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::Path;
use std::process::ExitCode;

/// Any process can take an abstract name.
fn is_served_by(socket: &UnixStream, process: u32) -> bool {
    let (mut peer, mut size) = (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as libc::socklen_t);
    // SAFETY: the call fills no more than that size.
    unsafe {
        libc::getsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut size)
    };
    peer.pid as u32 == process
}

fn connect(process: u32) -> Result<UnixStream, &'static str> {
    let address = SocketAddr::from_abstract_name(format!("{}{process}", request::SOCKET_PREFIX));
    let socket = address.and_then(|address| UnixStream::connect_addr(&address)).ok();
    socket.filter(|socket| is_served_by(socket, process)).ok_or(if Path::new(&format!("/proc/{process}")).exists() {
        "it is not listening; it must be started with --leaks, --zombies or --stats, have made an object, \
        and share this network namespace"
    } else {
        "there is no such process"
    })
}

pub fn ask(process: u32, arguments: &Arguments) -> Result<ExitCode, Failure> {
    let failure = |cause: &str| Failure(FAILED, format!("no report from process {process}: {cause}"));
    let (switches, mut reply) = (arguments.switches().unwrap_or_default(), Vec::new());
    if switches.len() >= request::MOST_BYTES {
        return Err(failure(&format!("the options take more than {} bytes", request::MOST_BYTES)));
    }
    let mut socket = connect(process).map_err(failure)?;
    // A refusal comes without the request being read, which makes these fail.
    _ = socket.write_all(switches.as_bytes()).and_then(|()| socket.shutdown(Shutdown::Write));
    _ = socket.read_to_end(&mut reply);
    let (status, report) = match reply.split_first() {
        Some((&request::FAILED, cause)) => return Err(failure(&String::from_utf8_lossy(cause))),
        Some((&status, report)) => (status, report),
        None => return Err(failure("it ended before it answered")),
    };
    let written =
        arguments.output.as_ref().map_or_else(|| io::stdout().write_all(report), |file| std::fs::write(file, report));
    written.map_err(|error| Failure(FAILED, format!("cannot write the report: {error}")))?;
    Ok(arguments.error_exitcode.filter(|_| status == request::HAS_PROBLEMS).map_or(ExitCode::SUCCESS, ExitCode::from))
}
