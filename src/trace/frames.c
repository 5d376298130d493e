#include "trace/frames.h"

#include "platform/endian.h"

#include <string.h>

/* Little-endian. */
typedef struct {
    uint32_t name, file, line, column, internal;
} Packed;

void trace_frames_add(Buf *text, TraceFrame frame) {
    Packed packed = {htole32(frame.name), htole32(frame.site.file), htole32(frame.site.line),
                     htole32(frame.site.column), htole32(frame.internal)};
    buf_add(text, &packed, sizeof packed);
}

size_t trace_frames_count(const TraceEvent *sample) {
    return sample->text_len / sizeof(Packed);
}

TraceFrame trace_frames_get(const TraceEvent *sample, size_t nth) {
    Packed packed;
    memcpy(&packed, sample->text + nth * sizeof packed, sizeof packed);
    return (TraceFrame){le32toh(packed.name),
                        {le32toh(packed.file), le32toh(packed.line), le32toh(packed.column)},
                        packed.internal != 0};
}

bool trace_frames_are_valid(const TraceEvent *sample, uint32_t string_count) {
    size_t count = trace_frames_count(sample);
    bool valid = sample->text_len % sizeof(Packed) == 0 && count <= TRACE_MAX_FRAMES;
    for (size_t i = 0; valid && i < count; i++) {
        TraceFrame frame = trace_frames_get(sample, i);
        valid = frame.name < string_count && frame.site.file < string_count;
    }
    return valid;
}
