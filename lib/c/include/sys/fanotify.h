#ifndef _SYS_FANOTIFY_H
#define _SYS_FANOTIFY_H
#include <stdint.h>
#define FAN_ACCESS 1
#define FAN_MODIFY 2
#define FAN_ATTRIB 4
#define FAN_CLOSE_WRITE 8
#define FAN_CLOSE_NOWRITE 0x10
#define FAN_OPEN 0x20
#define FAN_MOVED_FROM 0x40
#define FAN_MOVED_TO 0x80
#define FAN_CREATE 0x100
#define FAN_DELETE 0x200
#define FAN_DELETE_SELF 0x400
#define FAN_MOVE_SELF 0x800
#define FAN_OPEN_EXEC 0x1000
#define FAN_Q_OVERFLOW 0x4000
#define FAN_OPEN_PERM 0x10000
#define FAN_ACCESS_PERM 0x20000
#define FAN_OPEN_EXEC_PERM 0x40000
#define FAN_EVENT_ON_CHILD 0x8000000
#define FAN_ONDIR 0x40000000
#define FAN_CLOSE 0x18
#define FAN_MOVE 0xc0
#define FAN_CLOEXEC 1
#define FAN_NONBLOCK 2
#define FAN_CLASS_NOTIF 0
#define FAN_CLASS_CONTENT 4
#define FAN_CLASS_PRE_CONTENT 8
#define FAN_ALL_CLASS_BITS 0xc
#define FAN_UNLIMITED_QUEUE 0x10
#define FAN_UNLIMITED_MARKS 0x20
#define FAN_ENABLE_AUDIT 0x40
#define FAN_REPORT_TID 0x100
#define FAN_REPORT_FID 0x200
#define FAN_REPORT_DIR_FID 0x400
#define FAN_REPORT_NAME 0x800
#define FAN_REPORT_DFID_NAME 0xc00
#define FAN_ALL_INIT_FLAGS 0x3f
#define FAN_MARK_ADD 1
#define FAN_MARK_REMOVE 2
#define FAN_MARK_DONT_FOLLOW 4
#define FAN_MARK_ONLYDIR 8
#define FAN_MARK_IGNORED_MASK 0x20
#define FAN_MARK_IGNORED_SURV_MODIFY 0x40
#define FAN_MARK_FLUSH 0x80
#define FAN_MARK_INODE 0
#define FAN_MARK_MOUNT 0x10
#define FAN_MARK_FILESYSTEM 0x100
#define FAN_ALL_MARK_FLAGS 0xff
#define FAN_ALL_EVENTS 0x3b
#define FAN_ALL_PERM_EVENTS 0x30000
#define FAN_ALL_OUTGOING_EVENTS 0x3403b
#define FAN_EVENT_INFO_TYPE_FID 1
#define FAN_EVENT_INFO_TYPE_DFID_NAME 2
#define FAN_EVENT_INFO_TYPE_DFID 3
#define FAN_ALLOW 1
#define FAN_DENY 2
#define FAN_AUDIT 0x10
#define FAN_NOFD (-1)
#define FAN_EVENT_METADATA_LEN 0x18UL
#define FANOTIFY_METADATA_VERSION 3
struct fanotify_event_metadata {
    uint32_t event_len;
    uint8_t vers, reserved;
    uint16_t metadata_len;
    unsigned long long mask;
    int fd, pid;
};
struct fanotify_response {
    int fd;
    uint32_t response;
};
#define FAN_EVENT_NEXT(event, left) \
    ((left) -= (event)->event_len, (struct fanotify_event_metadata *)((char *)(event) + (event)->event_len))
#define FAN_EVENT_OK(event, left) \
    ((long)(left) >= 24 && (event)->event_len >= 24 && (long)(event)->event_len <= (long)(left))
int fanotify_init(unsigned, unsigned), fanotify_mark(int, unsigned, uint64_t, int, const char *);
#endif
