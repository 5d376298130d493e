/* The finding `rejection`: a rejected promise that nobody handled. */
#include "findings/rules.h"

#include <string.h>

/* For a reason that is no Error, Node's report opens with a paragraph of advice. */
static TimelineText rejection_reason(const TraceEvent *error) {
    static const char lead[] = "The promise rejected with the reason ";
    TimelineText message = phrase_error_message(error);
    const char *found = memmem(message.text, message.len, lead, strlen(lead));
    if (found == NULL) {
        return message;
    }
    const char *start = found + strlen(lead);
    const char *last = memrchr(start, '"', (size_t)(message.text + message.len - start));
    return last != NULL ? (TimelineText){start, (size_t)(last + 1 - start)} : message;
}

static void report_rejection(Inquiry *inquiry, const TraceEvent *error, uint32_t at) {
    /* Such a reason has no stack either, which leaves the callback in whose drain it came up. */
    TraceSite site = error->site.file != 0
                         ? error->site
                         : findings_users_site(inquiry, order_graph_node_at(inquiry->graph, at));
    if (!findings_is_new(inquiry, FINDING_REJECTION, site)) {
        return;
    }
    const char *outcome = "Node ends the process for that";
    if (error->caught) {
        outcome = "Only a global listener saw it";
    } else if (inquiry->graph->host == HOST_BROWSER) {
        outcome = "A browser logs that and carries on";
    }
    Buf text = {0};
    buf_printf(&text,
               "The promise still had no handler when the microtask queue ran empty. %s. Await it "
               "inside try, or give it a catch() straight away: one added from a later callback is "
               "too late.",
               outcome);
    TimelineText message = rejection_reason(error);
    const char *title = phrase_printf(&inquiry->words, "nobody handled a rejection (%s)",
                                      phrase_text(&inquiry->words, message.text, message.len));
    findings_add(inquiry, FINDING_REJECTION, site, at, title, &text);
}

void findings_seek_rejections(Inquiry *inquiry) {
    if (!inquiry->graph->rejected) {
        return;
    }
    for (uint32_t at = 0, count = timeline_count(inquiry->timeline); at < count; at++) {
        TraceEvent event = timeline_event(inquiry->timeline, at);
        if (event.type == TRACE_ERROR && event.reason == REASON_REJECTION) {
            report_rejection(inquiry, &event, at);
        }
    }
}
