//! Living within a cap on address space, such as `ulimit -v` and batch schedulers set.

/// glibc reserves 64 MiB of addresses for each thread that allocates. Under a cap that leaves none for a GPU's driver,
/// which then crashes instead of failing. Threads that share one arena are slower to allocate, so only then do they.
pub fn fit_address_limit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: it takes two integers, and no other thread has started.
        #[allow(unsafe_code)]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
