/* What a test run kept from the trace, for the account of what the findings cover. */
#include "findings/rules.h"

#include "lang/lang.h"

void findings_note_unseen(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    if (timeline_dropped(timeline) && timeline_dropped(timeline)->forgotten)
        findings_note_gap(inquiry,
                          _("the oldest pending promises, as there were too many to keep"));
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent event = timeline_aside(timeline, nth);
        if (event.type != TRACE_UNSEEN || event.reason == REASON_SAMPLED ||
            !timeline_part_within(timeline, event.part, inquiry->only))
            continue;
        const char *gap = event.reason == REASON_RUNNER
                              ? _("single tests, and what outlives them: the probe cannot follow "
                                  "this {runner}, so each test file is one part, with no result")
                              : _("timers that were set under fake timers, which never reach the "
                                  "loop; `loopscope trace` marks where");
        findings_note_gap(inquiry,
                          phrase_say(&inquiry->words, gap,
                                     {"runner", phrase_string(&inquiry->words, event.api)}));
    }
}
