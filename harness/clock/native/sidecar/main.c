/* Usage: clock-sidecar STATE_FILE HOST PORT
 *
 * It serves one connection from the harness, a line for a line, and exits when that closes.
 *
 *   hello NAME               ready | refused WORD      NAME is the state file's
 *   look DISCOVER            a report
 *   run UNTIL ONE_INSTANT    a report, once timers have fired up to UNTIL or a player was written to
 *   reach                    reached | unreached WORD PROCESS
 *   processes                PID...                    all but wrappers
 *   stacks                   done                      once the threads have written theirs
 *
 * For snapshots, where any answer may be `refused WORD DETAIL`:
 *
 *   freeze server            done                      of a server that is idle
 *   freeze command           done | waiting            until the seeding command has come to seeded data
 *   command                  waiting | ended STATUS    runs a copy of that. Asked again, it waits on
 *   copy                     done                      the requests above are then about the copy
 *   discard                  done
 *
 * A report comes within REPORT_INTERVAL, and is one of:
 *   idle NOW FIRED NEXT_DUE ORDERLY_EXITS [ID,RECEIVED,WRITTEN,UNREAD,CONGESTED]...
 *   busy NOW FIRED WORD PORT DETAIL PROCESS
 *   busy NOW FIRED ended 0 STATUS NAME                 once for each death: see endings.c */
#include <arpa/inet.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sidecar.h"

#define REPORT_INTERVAL (50 * MILLISECOND)
#define NO_TIMERS INT64_MIN
enum { SECONDS_TO_CONNECT = 300, SECONDS_TO_GREET = 2 };

static _Noreturn void fail(const char *doing) {
    fprintf(stderr, "The clock's sidecar could not %s: %m\n", doing);
    exit(1);
}

static void report_busy(int fd, bool fired, const struct obstacle *obstacle) {
    dprintf(fd, "busy %" PRId64 " %d %s %d %s %s\n", (nanos)state->settings.now, fired, obstacle->kind,
            obstacle->port, obstacle->detail ? obstacle->detail : "-", process_label(obstacle->pid));
}

static void report_ending(int fd, bool fired, const struct ending *ending) {
    dprintf(fd, "busy %" PRId64 " %d ended 0 %s %s\n", (nanos)state->settings.now, fired, ending->status,
            ending->name);
}

static void report_idle(int fd, bool fired) {
    const struct timer *next = earliest_timer();
    char heading[96];
    snprintf(heading, sizeof heading, "idle %" PRId64 " %d %" PRId64 " %d", (nanos)state->settings.now, fired,
             next ? next->due : NEVER, count_orderly_exits());
    report_players(fd, heading);
}

static void move_time_to(nanos time) {
    if (time > state->settings.now) state->settings.now = time;
}

static void run(int fd, nanos until, bool one_instant, bool discovering) {
    nanos real_deadline = real_now() + REPORT_INTERVAL;
    struct obstacle obstacle = {"running", 0, 0, NULL};
    struct ending ending;
    bool fired = false;
    while (wait_until_idle(real_deadline, discovering, &obstacle)) {
        end_solo();
        if (state->table_overflowed || state->signal_refused) {
            obstacle = (struct obstacle){state->signal_refused ? "signal-refused" : "overflow", 0, 0, NULL};
            break;
        }
        if (state->wants_freezing) {
            obstacle = (struct obstacle){"wants-freezing", 0, 0, NULL};
            break;
        }
        if (take_ending(&ending)) {
            report_ending(fd, fired, &ending);
            return;
        }
        struct timer *timer = earliest_timer();
        bool interrupted = players_changed() || (fired && real_now() >= real_deadline);
        if (interrupted || !timer || timer->due > until || until == NO_TIMERS) {
            if (until != NO_TIMERS && has_real_timers(&obstacle)) break;
            if (!interrupted) move_time_to(until);
            report_idle(fd, fired);
            return;
        }
        move_time_to(timer->due);
        if (one_instant) until = state->settings.now;
        fired = true;
        grant_solo(timer, until);
        expect_activity();
        fire_timer(timer);
        await_activity();
    }
    end_solo();
    if (take_crash(&ending))
        report_ending(fd, fired, &ending);
    else
        report_busy(fd, fired, &obstacle);
}

static void report_reach(int fd) {
    int pid;
    const char *problem = reach_problem(&pid);
    if (problem)
        dprintf(fd, "unreached %s %s\n", problem, process_label(pid));
    else
        dprintf(fd, "reached\n");
}

static void report_processes(int fd) {
    for (int i = 0, pid; (pid = watched_pid(i)); i++)
        if (is_member(pid) || !has_children(pid)) dprintf(fd, "%d ", pid);
    dprintf(fd, "\n");
}

/* The harness waits for each answer, so there is never more than one line to read. */
static bool read_line(int fd, char *line, size_t room) {
    for (size_t size = 0; size < room;) {
        ssize_t got = read(fd, line + size, room - size);
        if (got <= 0) return false;
        size += (size_t)got;
        if (line[size - 1] != '\n') continue;
        line[size - 1] = 0;
        return true;
    }
    return false;
}

static void serve(int fd) {
    char line[128];
    while (read_line(fd, line, sizeof line)) {
        nanos until;
        int flag;
        if (sscanf(line, "run %" SCNd64 " %d", &until, &flag) == 2)
            run(fd, until, flag, false);
        else if (sscanf(line, "look %d", &flag) == 1)
            run(fd, NO_TIMERS, false, flag);
        else if (strcmp(line, "reach") == 0)
            report_reach(fd);
        else if (strcmp(line, "processes") == 0)
            report_processes(fd);
        else if (strcmp(line, "stacks") == 0)
            collect_stacks(), dprintf(fd, "done\n");
        else if (!serve_snapshots(fd, line))
            return;
    }
}

static void set_read_timeout(int fd, int seconds) {
    struct timeval time = {seconds, 0};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time);
}

/* Port probes and other runs' harnesses do not know the name of our state file. */
static int accept_harness(const char *host, int port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    set_read_timeout(listener, SECONDS_TO_CONNECT);
    if (inet_pton(AF_INET, host, &address.sin_addr) != 1 ||
        bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, 8) < 0)
        fail("listen on its port");
    for (;;) {
        char line[128], name[128];
        int fd = accept(listener, NULL, NULL);
        if (fd < 0) fail("get a connection from the harness");
        set_read_timeout(fd, SECONDS_TO_GREET);
        if (read_line(fd, line, sizeof line) && sscanf(line, "hello %127s", name) == 1 &&
            strcmp(name, strrchr(state_path, '/') + 1) == 0) {
            set_read_timeout(fd, 0);
            close(listener);
            return fd;
        }
        close(fd);
    }
}

static void ignore_socket(const struct endpoints *ends, const struct socket_facts *facts) {
    (void)ends;
    (void)facts;
}

static const char *missing_kernel_feature(void) {
    if (access("/proc/thread-self/children", R_OK) < 0) return "CONFIG_PROC_CHILDREN";
    if (!list_tcp((int)state->settings.game_port, SOCKET_LISTENING, ignore_socket))
        return "CONFIG_INET_TCP_DIAG";
    return NULL;
}

static void prepare_process(void) {
    /* Each of the server's threads takes five descriptors. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    /* Our pauses are shorter than the default slack of 50 microseconds. */
    prctl(PR_SET_TIMERSLACK, 1000L);
    signal(SIGPIPE, SIG_IGN);
}

int main(int count, char **arguments) {
    if (count != 4 || arguments[1][0] != '/') {
        fprintf(stderr, "Usage: %s /PATH/OF/STATE_FILE HOST PORT\n", arguments[0]);
        return 2;
    }
    if (!map_state(arguments[1])) {
        fprintf(stderr,
                "The clock's sidecar cannot use %s. Either it cannot be opened, or the clock's binaries are "
                "from another version of mud-harness: install it again.\n",
                arguments[1]);
        return 1;
    }
    prepare_process();

    int fd = accept_harness(arguments[2], atoi(arguments[3]));
    const char *missing = missing_kernel_feature();
    if (missing) {
        dprintf(fd, "refused %s\n", missing);
        return 1;
    }
    dprintf(fd, "ready\n");
    serve(fd);
    return 0;
}
