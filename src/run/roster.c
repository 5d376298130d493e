#include "run/roster.h"

#include "base/text.h"
#include "lang/stored.h"
#include "platform/platform.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <uv.h>

/* A recording stores these, in English. */
static const char UNREACHED[] = S_("a node was started without the probe in its NODE_OPTIONS");
static const char TOO_LATE[] = S_("it was only starting when the command ended");

static Member *member_of(const Roster *roster, MemberId id) {
    return family_member(roster->family, id);
}

static int64_t time_of(const Roster *roster, uint64_t monotonic_us) {
    return MAX((int64_t)(monotonic_us - roster->origin_ms * 1000), 0);
}

int64_t roster_now_us(const Roster *roster) {
    return time_of(roster, uv_hrtime() / 1000);
}

static void add_word(Buf *name, const char *word) {
    const char *slash = strrchr(word, '/');
    if (name->len)
        buf_putc(name, ' ');
    text_add_shell_word(name, slash && !name->len ? slash + 1 : word);
}

void roster_start(Roster *roster, Family *family, pid_t root, char *const *argv) {
    *roster = (Roster){.family = family, .origin_ms = uv_hrtime() / 1000000};
    family_set_known(family);
    Member *member = member_of(roster, MEMBER_ROOT);
    member->pid = root;
    for (; *argv; argv++)
        add_word(&member->name, *argv);
}

/* The newest, since a pid can come round again. 0 if there is none. */
static MemberId find(const Roster *roster, pid_t pid, uint32_t thread) {
    MemberId id = family_count(roster->family) - 1;
    while (id && (member_of(roster, id)->pid != pid || member_of(roster, id)->thread != thread))
        id--;
    return id;
}

static MemberId find_running(const Roster *roster, pid_t pid, uint32_t thread) {
    MemberId id = find(roster, pid, thread);
    return id && member_of(roster, id)->fate == FATE_RUNNING ? id : 0;
}

static MemberId add(Roster *roster, pid_t pid, uint32_t thread, int64_t time_us) {
    MemberId id = family_add(roster->family);
    if (id)
        *member_of(roster, id) =
            (Member){.pid = pid, .thread = thread, .parent = MEMBER_ROOT, .started_us = time_us};
    return id;
}

/* For a process that cannot introduce itself. */
static MemberId add_silent(Roster *roster, pid_t pid, const Buf *words) {
    MemberId id = find_running(roster, pid, 0);
    if (id || !(id = add(roster, pid, 0, roster_now_us(roster))))
        return id;
    for (size_t at = 0; at < words->len; at += strlen(words->data + at) + 1)
        if (words->data[at])
            add_word(&member_of(roster, id)->name, words->data + at);
    return id;
}

static void end(Roster *roster, MemberId id, Fate fate, int64_t time_us) {
    Member *member = member_of(roster, id);
    if (member->fate != FATE_RUNNING)
        return;
    member->fate = roster->stopping && fate != FATE_DETACHED ? FATE_STOPPED : fate;
    member->ended_us = MAX(time_us, member->started_us);
    for (MemberId other = id + 1; !member->thread && other < family_count(roster->family); other++)
        if (member_of(roster, other)->pid == member->pid && member_of(roster, other)->thread)
            end(roster, other, fate == FATE_DETACHED ? fate : FATE_OUTLIVED, time_us);
}

static MemberId hear_start(Roster *roster, const DoorCall *call) {
    int64_t time_us = time_of(roster, call->time_us);
    MemberId id = find_running(roster, call->pid, call->thread);
    MemberId parent = find(roster, call->parent_pid, call->parent_thread);
    if (!id || member_of(roster, id)->has_probe) {
        /* If it is known, it has replaced itself with another program. */
        if (id)
            end(roster, id, FATE_UNSEEN, time_us);
        if (!(id = add(roster, call->pid, call->thread, time_us)))
            return 0;
    }
    if (parent && parent < id) {
        member_of(roster, id)->parent = parent;
        member_of(roster, id)->spawn = call->spawn;
    }
    Member *member = member_of(roster, id);
    member->has_probe = true;
    buf_truncate(&member->gap, 0);
    buf_truncate(&member->name, 0);
    buf_puts(&member->name, call->text);
    return id;
}

/* It may have introduced itself first, and may never. */
static MemberId hear_detached(Roster *roster, const DoorCall *call) {
    MemberId id = find(roster, call->pid, 0);
    if (!id && (id = add(roster, call->pid, 0, time_of(roster, call->time_us))))
        buf_puts(&member_of(roster, id)->name, call->text);
    return id;
}

static MemberId hear_failure(Roster *roster, const DoorCall *call) {
    Buf words = {0};
    platform_read_arguments(call->pid, &words);
    MemberId id = call->thread ? find_running(roster, call->pid, call->thread)
                               : add_silent(roster, call->pid, &words);
    if (id && !member_of(roster, id)->gap.len)
        buf_puts(&member_of(roster, id)->gap, call->text);
    buf_done(&words);
    return id;
}

/* A process tells its own exit code, and its parent tells the signal. Either may be heard just
 * after we have found it gone, and taken it for killed. */
static MemberId hear_end(Roster *roster, const DoorCall *call) {
    MemberId id = find(roster, call->pid, call->thread);
    Member *member = member_of(roster, id);
    if (!id || (member->fate != FATE_RUNNING && member->fate != FATE_KILLED))
        return id;
    member->fate = FATE_RUNNING;
    member->code = call->code;
    member->signal = call->signal;
    end(roster, id, call->purpose == DOOR_KILLED ? FATE_KILLED : FATE_EXITED,
        time_of(roster, call->time_us));
    return id;
}

MemberId roster_hear(Roster *roster, const DoorCall *call) {
    switch (call->purpose) {
    case DOOR_STARTED:
        return hear_start(roster, call);
    case DOOR_DETACHED:
        return hear_detached(roster, call);
    case DOOR_FAILED:
        return hear_failure(roster, call);
    case DOOR_EXITED:
    case DOOR_KILLED:
        return hear_end(roster, call);
    default:
        return find(roster, call->pid, call->thread);
    }
}

static const char *find_variable(const Buf *environment, const char *lead) {
    for (size_t at = 0; at < environment->len; at += strlen(environment->data + at) + 1)
        if (strncmp(environment->data + at, lead, strlen(lead)) == 0)
            return environment->data + at + strlen(lead);
    return NULL;
}

/* node.c sets these two. */
static bool lacks_probe(pid_t pid) {
    Buf environment = {0};
    bool readable = platform_read_environment(pid, &environment) == 0;
    const char *ours = find_variable(&environment, "LOOPSCOPE_PROBE_OPTION=");
    const char *options = find_variable(&environment, "NODE_OPTIONS=");
    bool lacks = readable && !(ours && options && strstr(options, ours));
    buf_done(&environment);
    return lacks;
}

static bool has_arguments(pid_t pid, Buf *words) {
    buf_truncate(words, 0);
    return platform_read_arguments(pid, words) == 0 && words->len > 0;
}

static void look_at(void *context, pid_t pid, const char *program) {
    Roster *roster = context;
    MemberId id = find_running(roster, pid, 0);
    bool is_known = id && (member_of(roster, id)->has_probe || member_of(roster, id)->gap.len);
    bool is_over = roster->closing && pid == member_of(roster, MEMBER_ROOT)->pid;
    if (is_known || is_over || (strcmp(program, "node") != 0 && strcmp(program, "nodejs") != 0))
        return;
    Buf words = {0};
    /* Early in an exec and late in an exit there is no environment to see, and no arguments. */
    bool unreached = has_arguments(pid, &words) && lacks_probe(pid) && has_arguments(pid, &words);
    if (unreached || (roster->closing && words.len)) {
        id = add_silent(roster, pid, &words);
        if (id)
            buf_puts(&member_of(roster, id)->gap, unreached ? UNREACHED : TOO_LATE);
    }
    buf_done(&words);
}

/* A process with the probe says when it exits, so one that has gone in silence was killed. */
static void notice_the_gone(Roster *roster) {
    for (MemberId id = MEMBER_ROOT + 1; id < family_count(roster->family); id++) {
        const Member *member = member_of(roster, id);
        if (member->fate == FATE_RUNNING && !member->thread && kill(member->pid, 0) < 0 &&
            errno == ESRCH)
            end(roster, id, member->has_probe ? FATE_KILLED : FATE_UNSEEN, roster_now_us(roster));
    }
}

void roster_look_around(Roster *roster) {
    notice_the_gone(roster);
    platform_visit_session(member_of(roster, MEMBER_ROOT)->pid, look_at, roster);
}

void roster_close(Roster *roster, uint32_t code, uint32_t signal) {
    Member *root = member_of(roster, MEMBER_ROOT);
    int64_t now_us = roster_now_us(roster);
    MemberId last_of_root = find(roster, root->pid, 0);
    member_of(roster, last_of_root)->code = code;
    member_of(roster, last_of_root)->signal = signal;
    end(roster, last_of_root, signal ? FATE_KILLED : FATE_EXITED, now_us);
    roster->closing = true;
    roster_look_around(roster);
    for (MemberId id = MEMBER_ROOT; id < family_count(roster->family); id++) {
        Member *member = member_of(roster, id);
        if (member->fate != FATE_RUNNING)
            continue;
        bool detached = getpgid(member->pid) != root->pid;
        end(roster, id, detached ? FATE_DETACHED : FATE_OUTLIVED, now_us);
    }
}

TraceEvent roster_finish_of(const Roster *roster, MemberId id) {
    const Member *member = member_of(roster, id);
    TraceEvent finish = {
        .time_us = member->ended_us, .code = member->code, .signal = member->signal, .text = ""};
    if (member->fate == FATE_STOPPED) {
        finish.reason = REASON_STOPPED;
    } else if (member->fate == FATE_DETACHED) {
        finish.reason = REASON_CUT;
        finish.text = S_("had detached, and was still running when the command ended");
    } else if (member->fate != FATE_EXITED) {
        finish.reason = REASON_KILLED;
    }
    return finish;
}
