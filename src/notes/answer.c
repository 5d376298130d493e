#include "notes/answer.h"

#include "notes/names.h"

#include <sys/param.h>

enum {
    /* How many tasks to look through on each side of the next: more than anyone would ask about. */
    REACH = 1000
};

typedef struct {
    const Timeline *timeline;
    const Note *note;
} Question;

static bool names(const Question *question, int choice, TraceTask task, NameTest *fits) {
    return names_fit_task(question->timeline, task, question->note->at + 1, fits,
                          question->note->choices[choice]);
}

/* A promise job that only hands a result on is not what anyone means by a callback. */
static bool is_callback(const TimelineTask *task) {
    bool is_job = task->kind == KIND_PROMISE || task->kind == KIND_THENABLE;
    return !task->internal && (!is_job || task->name || task->function_site.line);
}

static bool names_any(const Question *question, TraceTask next, NameTest *fits) {
    uint32_t end = MIN(timeline_task_count(question->timeline), next + REACH);
    for (TraceTask task = next - MIN(next, REACH); task < end; task++)
        if (!timeline_task(question->timeline, task)->internal &&
            names(question, question->note->answer, task, fits))
            return true;
    return false;
}

bool notes_answer_is_doubtful(const Timeline *timeline, const Note *note, TraceTask *next) {
    if (!note->question || note->is_sure)
        return false;
    Question question = {timeline, note};
    for (uint32_t run = timeline_first_run_from(timeline, note->at + 1);
         run < timeline_run_count(timeline); run++) {
        *next = timeline_run(timeline, run)->task;
        const TimelineTask *task = timeline_task(timeline, *next);
        if (task->internal || task->kind == KIND_SCRIPT)
            continue;
        if (names(&question, note->answer, *next, names_mentions))
            return false;
        if (!is_callback(task))
            continue;
        /* A name in a sentence may be a plain word, unless the choices are about callbacks. */
        bool is_offered = false;
        for (int i = 0; i < note->choice_count; i++)
            is_offered = is_offered || names(&question, i, *next, names_mentions);
        return names_any(&question, *next, is_offered ? names_mentions : names_is);
    }
    *next = 0;
    return timeline_is_complete(timeline) && names_any(&question, *next, names_is);
}
