/* Work that may take longer than a frame, and cannot be done in slices: the answers, and saving.
 *
 * A forked child does it, on its own copy of the session, and sends back what it has put on the
 * screen: a message, or a sheet. So the work needs to know nothing of keys or progress, the program
 * is read on meanwhile, and Esc has only to kill the child. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "base/mem.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Most answers come within this, and so with no word of progress before them. */
    PATIENCE_MS = 12,
    US_PER_MS = 1000,
};

struct Chore {
    ChoreKind kind;
    pid_t pid;
    int pipe;
    volatile uint64_t *reads; /* shared with the child, which counts the events that it reads */
    uint64_t started_ms;
    bool was_awaited;
    Buf reply;
    Buf progress;
    uv_work_t burial;
};

/* The message follows it, and then any sheet. */
typedef struct {
    size_t len_bytes; /* of all three */
    size_t message_len;
    bool unsaved, unsaved_elsewhere;
} Reply;

/* The handlers are the viewer's: they would wake its loop, or reset its terminal. */
static void forget_signals(void) {
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_DFL) == SIG_IGN)
            signal(number, SIG_IGN);
}

static _Noreturn void work_as_child(Session *session, const Chore *chore, ChoreWork *work,
                                    void *context) {
    forget_signals();
    timeline_count_reads(chore->reads);
    if (chore->kind == CHORE_ANSWER) {
        family_detach(session->family);
        session->timeline = family_open(session->family, session_shown_member(session));
    }
    size_t layer_count = session->layer_count;
    buf_truncate(&session->message, 0);
    work(session, context);

    Reply reply = {0, session->message.len, session->unsaved, session->unsaved_elsewhere};
    Buf bytes = {0};
    buf_add(&bytes, &reply, sizeof reply);
    buf_add(&bytes, session->message.data, session->message.len);
    if (session->layer_count > layer_count)
        sheet_pack(&bytes, session->layers[layer_count].self);
    memcpy(bytes.data, &bytes.len, sizeof bytes.len);
    FILE *parent = mem_check(fdopen(chore->pipe, "w"));
    fwrite(bytes.data, 1, bytes.len, parent);
    fflush(parent);
    _exit(0);
}

static void wait_for_child(uv_work_t *burial) {
    const Chore *chore = burial->data;
    waitpid(chore->pid, NULL, 0);
}

static void free_chore(uv_work_t *burial, int status) {
    (void)status;
    free(burial->data);
}

/* A child that has mapped a long trace takes a while to die. */
static void end_chore(Session *session) {
    Chore *chore = session->chore;
    session->chore = NULL;
    kill(chore->pid, SIGKILL);
    close(chore->pipe);
    munmap((void *)chore->reads, sizeof *chore->reads);
    buf_done(&chore->reply);
    buf_done(&chore->progress);
    chore->burial.data = chore;
    uv_queue_work(session->loop, &chore->burial, wait_for_child, free_chore);
}

void session_cancel_chore(Session *session) {
    if (session->chore)
        end_chore(session);
}

void session_cancel_answer(Session *session) {
    if (session->chore && session->chore->kind == CHORE_ANSWER)
        end_chore(session);
}

static bool start_child(Session *session, Chore *chore, ChoreWork *work, void *context) {
    uv_file ends[2];
    if (uv_pipe(ends, UV_NONBLOCK_PIPE, 0) < 0)
        return false;
    chore->pid = fork();
    bool is_child = chore->pid == 0;
    chore->pipe = ends[is_child];
    close(ends[!is_child]);
    if (is_child)
        work_as_child(session, chore, work, context);
    if (chore->pid < 0)
        close(chore->pipe);
    return chore->pid > 0;
}

void session_work_out(Session *session, ChoreKind kind, ChoreWork *work, void *context) {
    session_go(session, session->step);
    Chore *chore = mem_alloc(1, sizeof *chore);
    void *shared =
        mmap(NULL, sizeof *chore->reads, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *chore = (Chore){.kind = kind,
                     .reads = mem_check(shared == MAP_FAILED ? NULL : shared),
                     .started_ms = session->now_ms};
    if (start_child(session, chore, work, context)) {
        session->chore = chore;
        return;
    }
    /* With no process to spare, keys wait; but a trace can still be saved. */
    munmap(shared, sizeof *chore->reads);
    free(chore);
    work(session, context);
}

static void show_reply(Session *session, const Buf *bytes) {
    Reply reply = {0};
    if (bytes->len >= sizeof reply)
        memcpy(&reply, bytes->data, sizeof reply);
    if (!bytes->len || reply.len_bytes != bytes->len) {
        session_tell(session, _("That could not be finished. There may be too little memory."));
        return;
    }
    size_t sheet_at = sizeof reply + reply.message_len;
    session->unsaved = reply.unsaved;
    session->unsaved_elsewhere = reply.unsaved_elsewhere;
    if (sheet_at < bytes->len)
        sheet_unpack(session, bytes->data + sheet_at);
    buf_truncate(&session->message, 0);
    buf_add(&session->message, bytes->data + sizeof reply, reply.message_len);
}

static bool is_whole(const Buf *reply) {
    return reply->len >= sizeof(Reply) && memcmp(reply->data, &reply->len, sizeof reply->len) == 0;
}

void session_tend_chore(Session *session) {
    Chore *chore = session->chore;
    if (!chore)
        return;
    if (!chore->was_awaited) {
        chore->started_ms = session->now_ms;
        poll(&(struct pollfd){chore->pipe, POLLIN, 0}, 1, PATIENCE_MS);
    }
    chore->was_awaited = true;
    bool has_ended = buf_read_fd(&chore->reply, chore->pipe, SIZE_MAX) == 0;
    if (!has_ended && !is_whole(&chore->reply))
        return;
    show_reply(session, &chore->reply);
    end_chore(session);
}

bool session_offer_to_chore(Session *session, Key key) {
    if (!session->chore)
        return false;
    if (keys_action(key) == ACTION_LEAVE || keys_action(key) == ACTION_QUIT)
        end_chore(session);
    return true;
}

const char *session_chore_progress(Session *session) {
    Chore *chore = session->chore;
    if (!chore)
        return NULL;
    uint64_t reads = *chore->reads;
    int64_t tenths = (int64_t)(session->now_ms - chore->started_ms) / 100;
    buf_truncate(&chore->progress, 0);
    lang_add(&chore->progress,
             chore->kind == CHORE_SAVE
                 ? _("Saving, {time} so far. Esc cancels.")
                 : P_("Working it out: {count} event read in {time}. Esc cancels.",
                      "Working it out: {count} events read in {time}. Esc cancels.", reads),
             {"count", NUMBER(reads)}, {"time", DURATION(tenths * 100 * US_PER_MS)});
    return buf_text(&chore->progress);
}

bool session_is_working(const Session *session) {
    return session->chore != NULL;
}
