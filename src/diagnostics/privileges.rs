//! Has the listener give up root's privileges after the program has. glibc changes the ids of only those threads
//! that it knows of. Nothing here allocates.

use super::analyst::processes;

pub fn are_roots() -> bool {
    // SAFETY: it has no preconditions.
    unsafe { libc::geteuid() == 0 }
}

/// The real, effective and saved id on a line of the first thread's status.
fn ids_in(status: &[u8], label: &[u8]) -> Option<[u32; 3]> {
    let line = status.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(label))?;
    let mut ids = str::from_utf8(line).ok()?.split_ascii_whitespace().map(|id| id.parse().ok());
    Some([ids.next()??, ids.next()??, ids.next()??])
}

pub fn follow_program() -> Option<()> {
    let buffer = &mut [0; 16 << 10];
    let status = are_roots().then(|| processes::read(c"/proc/self/status", buffer))??;
    // With any id of root's, the program can take them all back.
    let (users, groups) = (ids_in(status, b"Uid:").filter(|ids| !ids.contains(&0))?, ids_in(status, b"Gid:")?);
    // SAFETY: the list of groups is empty, and the system calls change only this thread.
    unsafe {
        // A change of ids turns off core dumps for the whole process.
        let can_dump = libc::syscall(libc::SYS_prctl, libc::PR_GET_DUMPABLE);
        libc::syscall(libc::SYS_setgroups, 0, 0_usize);
        libc::syscall(libc::SYS_setresgid, groups[0], groups[1], groups[2]);
        libc::syscall(libc::SYS_setresuid, users[0], users[1], users[2]);
        libc::syscall(libc::SYS_prctl, libc::PR_SET_DUMPABLE, can_dump);
    }
    Some(())
}
