//! The migration of objects and quads of format 1, which were made before the C library had glibc's ABI.
//!
//! Where such a file wants a function whose types or meaning have changed, it is given another name for it. That name
//! means the program's own function of the old name if there is one, and otherwise one of the library's that behaves as
//! the old one did (`lib/c/src/support/format_1.c`).

const PREFIX: &str = "__format_1_";

const CHANGED: &str = "basename fegetenv feholdexcept fesetenv feupdateenv fstatvfs gethostbyname glob \
    posix_spawnattr_init pthread_attr_destroy pthread_attr_getstacksize pthread_attr_init \
    pthread_attr_setdetachstate pthread_attr_setstacksize pthread_cond_broadcast \
    pthread_cond_destroy pthread_cond_init pthread_cond_signal pthread_cond_timedwait \
    pthread_cond_wait pthread_create pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock \
    pthread_rwlock_init pthread_rwlock_rdlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock \
    pthread_rwlock_wrlock statvfs strerror_r";

pub fn has_changed(name: &str) -> bool {
    CHANGED.split(' ').any(|changed| changed == name)
}

/// What a file of format 1 means by a name that it does not define, if that is not the name itself.
pub fn migrated_name(name: &str) -> Option<String> {
    has_changed(name).then(|| format!("{PREFIX}{name}"))
}

/// The reverse of [`migrated_name`].
pub fn original_name(name: &str) -> Option<&str> {
    name.strip_prefix(PREFIX)
}
