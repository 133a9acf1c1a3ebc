#ifndef _SYS_SYSINFO_H
#define _SYS_SYSINFO_H
#define SI_LOAD_SHIFT 16
/* The kernel's <linux/sysinfo.h> has the same struct, under this guard. */
#ifndef _LINUX_SYSINFO_H
#define _LINUX_SYSINFO_H
struct sysinfo {
    long uptime;
    unsigned long loads[3], totalram, freeram, sharedram, bufferram, totalswap, freeswap;
    unsigned short procs;
    unsigned long totalhigh, freehigh;
    unsigned mem_unit;
};
#endif
int sysinfo(struct sysinfo *), get_nprocs(void), get_nprocs_conf(void);
long get_phys_pages(void), get_avphys_pages(void);
#endif
