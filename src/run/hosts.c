#include "run/hosts.h"

#include "run/launch.h"
#include "run/node_program.h"
#include "run/run.h"

#include <stdlib.h>
#include <string.h>

/* Of processor time. The rehearsal ends itself after some seconds on its virtual clock. */
enum {
    REHEARSAL_MS = 2000
};

bool hosts_may_move(const RunOptions *options, const Family *family) {
    return options->moves_to && options->host == HOST_BUILTIN &&
           !timeline_effect(family_main(family));
}

bool hosts_is_leaving(const Family *family) {
    const TraceEvent *lack = timeline_lack(family_main(family));
    return lack && !lack->caught;
}

static void add_place(Buf *out, const Timeline *timeline, TraceSite site) {
    if (site.file)
        buf_printf(out, "%s:%u", timeline_string(timeline, site.file), site.line);
    else
        buf_puts(out, timeline_string(timeline, timeline_begin(timeline)->site.file));
}

/* Most scripts that do not parse have a slip in them, and are best left with our own words for it.
 */
static bool node_can_run(const RunOptions *options, const Timeline *timeline, Buf *why_not) {
    const char *node = options->node_path ? options->node_path : "node";
    const TraceEvent *lack = timeline_lack(timeline);
    char *checker = launch_find(options, "parses.js", why_not);
    bool can = false;
    if (!checker) {
        buf_puts(why_not, " does not hold the probe");
    } else if (!lack->name) {
        can = node_program_check(node, why_not) == 0;
    } else {
        const char *file = timeline_string(timeline, lack->name);
        bool is_code = options->source && strcmp(file, options->path) == 0;
        can = node_program_parses(node, checker, is_code, is_code ? options->source : file);
        if (!can && (lack->reason == REASON_SYNTAX || node_program_check(node, why_not) == 0))
            buf_printf(why_not, "the %s on PATH cannot parse it either, though a newer one may",
                       node);
    }
    free(checker);
    return can;
}

/* Its hint names Node, so a script that cannot go there runs once more to be told otherwise. */
static bool stay(RunOptions *options, const Timeline *timeline, const Buf *why, Buf *remark) {
    const TraceEvent *lack = timeline_lack(timeline);
    if (lack->reason == REASON_SYNTAX)
        return false;
    add_place(remark, timeline, lack->site);
    buf_printf(remark, " needs Node, but %s", buf_text(why));
    options->moves_to = 0;
    options->failed_hosts |= HOST_BIT(HOST_NODE);
    return true;
}

/* What both Node and a page have, such as fetch, does not tell which the script is meant for, and a
 * run on Node cannot be taken back. One in the browser model changes nothing, so the script is
 * rehearsed there. Returns that run if the script used the page, and else NULL. */
static Family *rehearse(const RunOptions *options, const Family *family) {
    const TraceEvent *lack = timeline_lack(family_main(family));
    if (!lack || !lack->inferred || run_options_is_recording(options))
        return NULL;
    RunOptions trial = run_options_default();
    trial.path = options->path;
    trial.typed_path = options->typed_path;
    trial.source = options->source;
    trial.source_len = options->source_len;
    trial.self_path = options->self_path;
    trial.host = HOST_BROWSER;
    trial.is_rehearsal = true;
    trial.detail = DETAIL_TASKS;
    trial.limits.time_ms = REHEARSAL_MS;
    trial.limits.time_is_cpu = true;

    Family *rehearsal = family_new();
    run_aside(&trial, rehearsal);
    lack = timeline_lack(family_main(rehearsal));
    if (lack && lack->host == HOST_BROWSER)
        return rehearsal;
    family_free(rehearsal);
    return NULL;
}

static void move(RunOptions *options, const Timeline *timeline, Buf *remark) {
    const TraceEvent *lack = timeline_lack(timeline);
    add_place(remark, timeline, lack->site);
    if (lack->reason == REASON_SYNTAX)
        buf_puts(remark, " does not parse on the built-in loop");
    else
        buf_printf(remark, " needs %.*s", (int)lack->text_len, lack->text);
    buf_printf(remark, ", so it starts again %s", hosts_where(lack->host));
    options->failed_hosts |= HOST_BIT(options->host);
    hosts_use(options, lack->host);
}

/* `timeline` is that of the run whose lack decides. */
static bool choose(RunOptions *options, const Timeline *timeline, Buf *remark) {
    const TraceEvent *lack = timeline_lack(timeline);
    if (!(options->moves_to & HOST_BIT(lack->host)))
        return false;
    const TraceEvent *effect = timeline_effect(timeline);
    if (effect) {
        if (lack->reason == REASON_SYNTAX)
            return false;
        add_place(remark, timeline, effect->site);
        buf_printf(remark, " has %.*s, so it does not start again %s unasked",
                   (int)effect->text_len, effect->text, hosts_where(lack->host));
        return false;
    }
    Buf why_not = {0};
    bool again = true;
    if (lack->host != HOST_NODE || node_can_run(options, timeline, &why_not))
        move(options, timeline, remark);
    else
        again = stay(options, timeline, &why_not, remark);
    buf_done(&why_not);
    return again;
}

bool hosts_choose(RunOptions *options, const Family *family, Buf *remark) {
    if (options->host != HOST_BUILTIN || !options->moves_to || !hosts_is_leaving(family) ||
        family_finish(family)->reason == REASON_STOPPED || run_options_is_recording(options))
        return false;
    Family *rehearsal = rehearse(options, family);
    bool again = choose(options, family_main(rehearsal ? rehearsal : family), remark);
    family_free(rehearsal);
    return again;
}

static TraceHost next_host(const RunOptions *options, const Family *family) {
    static const TraceHost after[HOST_COUNT] = {
        [HOST_BUILTIN] = HOST_NODE, [HOST_NODE] = HOST_BROWSER, [HOST_BROWSER] = HOST_BUILTIN};
    Family *rehearsal = rehearse(options, family);
    const TraceEvent *lack = timeline_lack(family_main(rehearsal ? rehearsal : family));
    TraceHost wanted = lack ? lack->host : 0;
    family_free(rehearsal);
    if (wanted)
        return wanted;
    TraceHost next = after[options->host];
    /* One that could not be started would end the round. */
    return next == HOST_NODE && options->failed_hosts & HOST_BIT(next) ? after[next] : next;
}

void hosts_use_next(RunOptions *options, const Family *family) {
    if (hosts_is_leaving(family))
        options->failed_hosts |= HOST_BIT(options->host);
    hosts_use(options, next_host(options, family));
}

void hosts_use(RunOptions *options, TraceHost host) {
    TraceClock clock = options->clock;
    if (host == HOST_NODE || options->host == HOST_NODE) {
        clock = host == HOST_NODE ? TRACE_CLOCK_REAL : TRACE_CLOCK_VIRTUAL;
        options->schedule = NULL;
    }
    if (clock != options->clock) {
        uint64_t time_ms = options->limits.time_ms;
        options->limits.time_ms = options->limits.other_time_ms;
        options->limits.other_time_ms = time_ms;
    }
    options->host = host;
    options->clock = clock;
    options->moves_to = 0;
}

const char *hosts_where(TraceHost host) {
    return host == HOST_NODE      ? "on Node"
           : host == HOST_BROWSER ? "in the browser model"
                                  : "on the built-in loop";
}
