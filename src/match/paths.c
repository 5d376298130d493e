#include "match/paths.h"

#include "base/mem.h"
#include "match/keys.h"

#include <stdlib.h>

enum {
    IN_OWN = 1,
    IN_OTHER = 2,
};

typedef struct {
    Paths paths;
    const Timeline *timeline;
    bool alike;
    /* A file goes by its text, wherever it was kept. `files` gives 1 more than its index in
     * `texts`, where it has 0 if the other timeline has no such text. */
    KeyTable files;
    uint64_t *texts;
    KeyTable others_lines; /* of the texts that only the other has */
    KeyTable ordinals;
    PathId *of_subscription;
    PathId *of_call; /* by the promise of an async function */
    TracePromise calls_added;
} Builder;

bool paths_are_alike(const Timeline *a, const Timeline *b) {
    const TraceEvent *first = timeline_begin(a);
    const TraceEvent *second = timeline_begin(b);
    return first && second && first->host == second->host && first->detail == second->detail;
}

static uint64_t text_key(const Timeline *timeline, uint32_t nth) {
    TimelineText text = timeline_source(timeline, timeline_source_file(timeline, nth));
    return keys_with_bytes(1, text.text, text.len);
}

static uint64_t line_key(const Timeline *timeline, TraceString file, uint32_t number) {
    TimelineText line = timeline_source_line(timeline, file, number);
    size_t indent = 0;
    while (indent < line.len && (line.text[indent] == ' ' || line.text[indent] == '\t'))
        indent++;
    return keys_with_bytes(1, line.text + indent, line.len - indent);
}

static void read_files(Builder *builder, const Timeline *other) {
    const Timeline *timeline = builder->timeline;
    uint32_t count = timeline_source_count(timeline);
    KeyTable shared = {0};
    builder->texts = mem_alloc(count, sizeof *builder->texts);
    for (uint32_t nth = 0; nth < count; nth++) {
        builder->texts[nth] = text_key(timeline, nth);
        *keys_slot(&shared, builder->texts[nth]) = IN_OWN;
        *keys_slot(&builder->files, keys_with_number(0, timeline_source_file(timeline, nth))) =
            nth + 1;
    }
    for (uint32_t nth = 0; nth < timeline_source_count(other); nth++) {
        TraceString file = timeline_source_file(other, nth);
        if ((*keys_slot(&shared, text_key(other, nth)) |= IN_OTHER) & IN_OWN)
            continue;
        for (uint32_t line = 1; line <= timeline_source_line_count(other, file); line++)
            *keys_slot(&builder->others_lines, line_key(other, file, line)) = 1;
    }
    for (uint32_t nth = 0; nth < count; nth++)
        if (!(keys_get(&shared, builder->texts[nth]) & IN_OTHER))
            builder->texts[nth] = 0;
    keys_done(&shared);
}

/* An edit moves lines, so in an edited file a line goes by its text. 0 for a place that is unknown,
 * or on a line that was itself edited. */
static uint64_t place_key(const Builder *builder, TraceSite site) {
    if (!site.line)
        return 0;
    uint32_t file = keys_get(&builder->files, keys_with_number(0, site.file));
    uint64_t text = file ? builder->texts[file - 1] : 1;
    if (text)
        return keys_with_number(keys_with_number(text, site.line),
                                builder->alike ? site.column : 0);
    uint64_t line = line_key(builder->timeline, site.file, site.line);
    return keys_get(&builder->others_lines, line) ? line : 0;
}

static uint64_t with_string(const Builder *builder, uint64_t key, TraceString string) {
    return keys_with_text(key, timeline_string(builder->timeline, string));
}

static uint64_t place_or_name(const Builder *builder, TraceSite site, TraceString name) {
    uint64_t place = place_key(builder, site);
    return place ? place : with_string(builder, 0, name);
}

static PathId add(Builder *builder, PathNode node) {
    Paths *paths = &builder->paths;
    uint32_t *ordinal = keys_slot(&builder->ordinals, keys_with_number(node.what, node.asker));
    node.step = keys_with_number(node.what, (*ordinal)++);
    paths->nodes = mem_reserve(paths->nodes, &paths->capacity, paths->count + 1, sizeof node);
    paths->nodes[paths->count] = node;
    return (PathId)paths->count++;
}

/* Parts are the first nodes, and part 0 is the root. */
static PathId of_part(TracePart part) {
    return PATH_ROOT + part;
}

static void add_parts(Builder *builder) {
    PathNode node = {.task = TIMELINE_NEVER, .is_part = true};
    add(builder, node);
    add(builder, node);
    for (TracePart id = 1; id <= timeline_part_count(builder->timeline); id++) {
        const TimelinePart *part = timeline_part(builder->timeline, id);
        node.what = keys_with_bytes(part->kind, part->name.text, part->name.len);
        node.asker = node.scope = of_part(part->outer);
        add(builder, node);
    }
}

/* A node with its asker: the task that was running, unless that had gone on into another part. How
 * a runner comes to begin a test then has no bearing on the paths within it. */
static PathNode asked_by(const Builder *builder, TraceTask task, TracePart part) {
    PathId asker = builder->paths.of_task[task];
    bool entered = part && builder->paths.nodes[asker].scope != of_part(part);
    return (PathNode){.asker = asker && !entered && builder->alike ? asker : of_part(part),
                      .scope = of_part(part),
                      .task = TIMELINE_NEVER};
}

static PathNode asked_at(const Builder *builder, TimelineMoment when) {
    bool in_run = when.run != TIMELINE_NEVER;
    return asked_by(builder, in_run ? timeline_run(builder->timeline, when.run)->task : 0,
                    when.part);
}

/* An await that was noticed only as it resumed has no asker but the call that it is in. */
static PathId of_call(Builder *builder, TracePromise id) {
    while (builder->calls_added < id) {
        const TimelinePromise *call = timeline_promise(builder->timeline, ++builder->calls_added);
        if (call->by != AGENT_ASYNC)
            continue;
        PathNode node = asked_at(builder, call->made);
        node.what = keys_with_number(place_or_name(builder, call->caller_site, call->name), 0);
        builder->of_call[builder->calls_added] = add(builder, node);
    }
    return builder->of_call[id];
}

/* The same whether or not the trace has the subscription, as it may not if that did not wait. */
static uint64_t job_key(const Builder *builder, bool is_await, TraceSite site, TraceString name) {
    return keys_with_number(place_or_name(builder, site, name),
                            is_await ? KIND_AWAIT : KIND_PROMISE);
}

static void add_subscription(Builder *builder, TraceSubscription id) {
    const TimelineSubscription *wait = timeline_subscription(builder->timeline, id);
    PathNode node = asked_at(builder, wait->made);
    PathId call = wait->inferred ? of_call(builder, wait->result) : PATH_NONE;
    node.asker = call ? call : node.asker;
    node.what = job_key(builder, wait->by == AGENT_AWAIT,
                        wait->inferred ? (TraceSite){0} : wait->site, wait->name);
    node.is_job = true;
    node.is_users = !wait->internal;
    builder->of_subscription[id] = add(builder, node);
}

static PathId add_unsubscribed(Builder *builder, TraceTask id) {
    const TimelineTask *task = timeline_task(builder->timeline, id);
    TraceEvent first = timeline_event(builder->timeline, task->created_at);
    PathNode node =
        asked_by(builder, first.subscribed ? first.subscriber : task->parent, task->part);
    if (task->kind == KIND_PROMISE || task->kind == KIND_AWAIT) {
        node.what = job_key(builder, task->kind == KIND_AWAIT, task->site, first.name);
    } else if (task->kind == KIND_HOOK) {
        /* Its parent is only whatever ran last. */
        node.asker = node.scope = PATH_ROOT;
        node.what = with_string(builder, task->kind, task->api);
    } else if (task->kind == KIND_SCRIPT) {
        node.what = task->kind;
    } else if (builder->alike) {
        node.what = keys_with_number(place_key(builder, task->site), task->kind);
        node.what = with_string(builder, with_string(builder, node.what, task->api), first.name);
    } else {
        node.what = keys_with_number(place_or_name(builder, task->site, first.name), task->kind);
        node.what = with_string(builder, node.what, task->kind == KIND_TICK ? task->api : 0);
    }
    node.is_job = task->kind >= KIND_TICK && task->kind <= KIND_THENABLE;
    return add(builder, node);
}

static void note_callee(const Builder *builder, PathNode *node, const TimelineTask *task) {
    TracePart part = timeline_part_at(builder->timeline, task->named_at);
    bool begins_test =
        part && part != task->part && timeline_part(builder->timeline, part)->kind == PART_TEST;
    node->callee = with_string(builder, begins_test ? builder->paths.nodes[of_part(part)].step : 0,
                               task->name);
    node->entry =
        keys_with_number(node->callee, begins_test ? 0 : place_key(builder, task->function_site));
}

static void add_task(Builder *builder, TraceTask id) {
    const TimelineTask *task = timeline_task(builder->timeline, id);
    PathId at = builder->of_subscription[task->subscription];
    if (!at || builder->paths.nodes[at].task != TIMELINE_NEVER)
        at = add_unsubscribed(builder, id);
    builder->paths.of_task[id] = at;
    PathNode *node = &builder->paths.nodes[at];
    node->task = id;
    node->is_users = !task->internal;
    if (builder->alike && task->born_internal && !task->internal)
        note_callee(builder, node, task);
}

Paths paths_build(const Timeline *timeline, const Timeline *other) {
    uint32_t task_count = timeline_task_count(timeline);
    uint32_t subscription_count = timeline_subscription_count(timeline);
    Builder builder = {
        .paths = {timeline, .of_task = mem_alloc((size_t)task_count + 1, sizeof(PathId))},
        .timeline = timeline,
        .alike = paths_are_alike(timeline, other),
        .of_subscription = mem_alloc((size_t)subscription_count + 1, sizeof(PathId)),
        .of_call = mem_alloc((size_t)timeline_promise_count(timeline) + 1, sizeof(PathId)),
    };
    read_files(&builder, other);
    add_parts(&builder);
    TraceTask task = 0;
    for (TraceSubscription id = 1; builder.alike && id <= subscription_count; id++) {
        uint32_t position = timeline_subscription(timeline, id)->made.position;
        while (task < task_count && timeline_task(timeline, task)->created_at < position)
            add_task(&builder, task++);
        add_subscription(&builder, id);
    }
    while (task < task_count)
        add_task(&builder, task++);
    keys_done(&builder.files);
    keys_done(&builder.others_lines);
    keys_done(&builder.ordinals);
    free(builder.texts);
    free(builder.of_subscription);
    free(builder.of_call);
    return builder.paths;
}

void paths_done(Paths *paths) {
    free(paths->nodes);
    free(paths->of_task);
    *paths = (Paths){0};
}
