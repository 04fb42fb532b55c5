/* Reads, writes and accepts, on a descriptor that has a time-out, leads to an outside service, or is the
 * random device. */
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include "tracer.h"

enum { PIECE_SIZE = 4096, MEMORY_DEVICES = 1, RANDOM_DEVICE = 8, URANDOM_DEVICE = 9 };

static bool is_sending(long number) {
    return number == SYS_write || number == SYS_writev || number == SYS_sendto || number == SYS_sendmsg;
}

static bool is_receiving(long number) {
    return number == SYS_read || number == SYS_readv || number == SYS_recvfrom || number == SYS_recvmsg;
}

static bool is_accepting(long number) { return number == SYS_accept || number == SYS_accept4; }

/* One of the call's buffers. False past the last. */
static bool read_part(const struct tracee *tracee, size_t index, struct iovec *part) {
    const long *a = tracee->arguments;
    struct msghdr message = {.msg_iov = (struct iovec *)a[1], .msg_iovlen = (int)a[2]};
    if (tracee->number == SYS_sendmsg || tracee->number == SYS_recvmsg) {
        if (!peek(tracee, a[1], &message, sizeof message)) return false;
    } else if (tracee->number != SYS_readv && tracee->number != SYS_writev) {
        *part = (struct iovec){(void *)a[1], (size_t)a[2]};
        return index == 0;
    }
    return index < (size_t)message.msg_iovlen &&
           peek(tracee, (long)(message.msg_iov + index), part, sizeof *part);
}

static long read_random(struct tracee *tracee) {
    long total = 0;
    struct iovec part;
    for (size_t i = 0; read_part(tracee, i, &part); i++, total += (long)part.iov_len)
        if (!put_random(tracee, (long)part.iov_base, part.iov_len)) return -EFAULT;
    return total;
}

static void note_parts(const struct tracee *tracee, struct link *link, size_t left,
                       void (*note)(struct link *, const void *, size_t)) {
    char piece[PIECE_SIZE];
    struct iovec part;
    for (size_t i = 0; left && read_part(tracee, i, &part); i++) {
        for (size_t done = 0, size; left && done < part.iov_len; done += size, left -= size) {
            size = part.iov_len - done < left ? part.iov_len - done : left;
            if (size > sizeof piece) size = sizeof piece;
            if (!peek(tracee, (long)part.iov_base + (long)done, piece, size)) return;
            note(link, piece, size);
        }
    }
}

/* Go's own reads never block, and it makes many. */
static bool may_be_woken(const struct tracee *tracee) {
    return state->settings.one_cpu && is_receiving(tracee->number) &&
           (!tracee->process->is_go || descriptor_blocks(tracee, tracee->arguments[0]));
}

static long after_transfer(struct tracee *tracee, long result) {
    const long *a = tracee->arguments;
    long flags = tracee->number == SYS_recvfrom ? a[3] : tracee->number == SYS_recvmsg ? a[2] : 0;
    struct link *link = tracee->reading;
    tracee->reading = NULL;
    if (link) link->blocked_readers--;
    if (link && result > 0 && !(flags & (MSG_PEEK | MSG_TRUNC)))
        note_parts(tracee, link, (size_t)result, note_received);
    if (is_accepting(tracee->number) && result >= 0) inherit_timeouts(tracee, a[0], result);
    result = end_wait(tracee, result, -EAGAIN);
    if (result >= 0 && may_be_woken(tracee)) hold_for_cpu(tracee, false);
    return result;
}

static bool is_random_device(const struct stat *file) {
    return S_ISCHR(file->st_mode) && major(file->st_rdev) == MEMORY_DEVICES &&
           (minor(file->st_rdev) == RANDOM_DEVICE || minor(file->st_rdev) == URANDOM_DEVICE);
}

bool begin_transfer(struct tracee *tracee) {
    bool sends = is_sending(tracee->number), receives = is_receiving(tracee->number);
    struct stat file;
    if (!sends && !receives && !is_accepting(tracee->number)) return false;
    if (!stat_descriptor(tracee, tracee->arguments[0], &file)) return true;
    if (receives && is_random_device(&file)) answer(tracee, read_random(tracee));
    if ((S_ISSOCK(file.st_mode) || S_ISFIFO(file.st_mode)) && may_be_woken(tracee))
        tracee->ending = after_transfer;
    if (!S_ISSOCK(file.st_mode)) return true;
    if (is_accepting(tracee->number)) note_member(tracee->process->pid);

    struct link *link = link_with(file.st_ino);
    if (link && sends) note_parts(tracee, link, PIECE_SIZE, note_sent);
    if (link && receives) (tracee->reading = link)->blocked_readers++;
    const struct timeouts *timeouts = timeouts_of(file.st_ino);
    nanos timeout = !timeouts ? 0 : sends ? timeouts->send : timeouts->receive;
    if (timeout) begin_wait(tracee, due_after(timeout));
    if (timeouts || tracee->reading) tracee->ending = after_transfer;
    return true;
}
