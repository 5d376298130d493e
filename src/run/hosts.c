#include "run/hosts.h"

#include "lang/lang.h"
#include "run/launch.h"
#include "run/node_program.h"
#include "run/run.h"
#include "words/label.h"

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

/* `text` is a message about a {place}, and {what} it needs or has done, which a trace stores. */
static void add_remark(Buf *out, const char *text, const Timeline *timeline,
                       const TraceEvent *event, const char *reason) {
    Buf place = {0};
    Buf what = {0};
    label_add_site(&place, timeline,
                   event->site.file ? event->site
                                    : (TraceSite){.file = timeline_begin(timeline)->site.file});
    label_add_reason(&what, event);
    lang_add(out, text, {"place", buf_text(&place)}, {"what", buf_text(&what)}, {"reason", reason});
    buf_done(&place);
    buf_done(&what);
}

/* Most scripts that do not parse have a slip in them, and are best left with our own words for it.
 */
static bool node_can_run(const RunOptions *options, const Timeline *timeline, Buf *why_not) {
    const char *node = options->node_path ? options->node_path : "node";
    const TraceEvent *lack = timeline_lack(timeline);
    Buf folder = {0};
    char *checker = launch_find(options, "parses.js", &folder);
    bool can = false;
    if (!checker) {
        lang_add(why_not, _("{folder} does not hold the probe"), {"folder", buf_text(&folder)});
    } else if (!lack->name) {
        can = node_program_check(node, why_not) == 0;
    } else {
        const char *file = timeline_string(timeline, lack->name);
        bool is_code = options->source && strcmp(file, options->path) == 0;
        can = node_program_parses(node, checker, is_code, is_code ? options->source : file);
        if (!can && (lack->reason == REASON_SYNTAX || node_program_check(node, why_not) == 0))
            lang_add(why_not,
                     _("the {program} on PATH cannot parse it either, though a newer one may"),
                     {"program", node});
    }
    free(checker);
    buf_done(&folder);
    return can;
}

/* Its hint names Node, so a script that cannot go there runs once more to be told otherwise. */
static bool stay(RunOptions *options, const Timeline *timeline, const Buf *why, Buf *remark) {
    const TraceEvent *lack = timeline_lack(timeline);
    if (lack->reason == REASON_SYNTAX)
        return false;
    add_remark(remark, _("{place} needs Node, but {reason}"), timeline, lack, buf_text(why));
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
    const char *text = lack->host == HOST_NODE
                           ? _("{place} needs {what}, so it starts again on Node")
                           : _("{place} needs {what}, so it starts again in the browser model");
    if (lack->reason == REASON_SYNTAX)
        text = _("{place} does not parse on the built-in loop, so it starts again on Node");
    add_remark(remark, text, timeline, lack, NULL);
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
        /* Translators: {what} is such as "changed a file", and takes the place of "has" too. */
        const char *text =
            lack->host == HOST_NODE
                ? _("{place} has {what}, so it does not start again on Node unasked")
                : _("{place} has {what}, so it does not start again in the browser model unasked");
        add_remark(remark, text, timeline, effect, NULL);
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
