#include "trace/recording.h"

#include "lang/lang.h"
#include "platform/endian.h"
#include "storage/overwrite.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

enum {
    MAGIC_BYTES = 8,
    MAX_BLOCK_BYTES = 64 * 1024,
};

/* The high bit and the line endings show up a transfer that took the file for text. */
static const char MAGIC[MAGIC_BYTES + 1] = "\x89LOOP\r\n\x1A";

/* A number with a checksum of its own, so that damage to a version is not taken for a newer one,
 * nor damage to a length for a file cut short. */
typedef struct {
    uint32_t value;
    uint32_t check;
} Checked;

typedef struct {
    Checked len;
    uint32_t check;
} BlockHead;

static uint32_t checksum(const void *bytes, size_t len) {
    return htole32((uint32_t)crc32_z(0, bytes, len));
}

static Checked checked(uint32_t value) {
    uint32_t stored = htole32(value);
    return (Checked){stored, checksum(&stored, sizeof stored)};
}

static bool is_intact(Checked number) {
    return number.check == checksum(&number.value, sizeof number.value);
}

bool recording_has_magic(const void *bytes, size_t len) {
    return len >= MAGIC_BYTES && memcmp(bytes, MAGIC, MAGIC_BYTES) == 0;
}

int recording_check_overwrite(const char *path, Buf *error) {
    return overwrite_check(path, &(OverwriteKind){.name = N_("a recording"), .opening = MAGIC},
                           error);
}

void recording_write_header(FILE *stream) {
    Checked version = checked(RECORDING_VERSION);
    fwrite(MAGIC, MAGIC_BYTES, 1, stream);
    fwrite(&version, sizeof version, 1, stream);
}

static void write_block(FILE *stream, const void *bytes, size_t len) {
    BlockHead head = {checked((uint32_t)len), checksum(bytes, len)};
    fwrite(&head, sizeof head, 1, stream);
    fwrite(bytes, 1, len, stream);
}

void recording_write(FILE *stream, const void *records, size_t len) {
    for (size_t at = 0; at < len; at += MAX_BLOCK_BYTES)
        write_block(stream, (const uint8_t *)records + at,
                    len - at < MAX_BLOCK_BYTES ? len - at : MAX_BLOCK_BYTES);
}

void recording_write_end(FILE *stream) {
    write_block(stream, "", 0);
}

int recording_read_header(FILE *stream, Buf *error) {
    uint8_t magic[MAGIC_BYTES];
    Checked version;
    size_t got = fread(magic, 1, sizeof magic, stream);
    if (ferror(stream))
        buf_printf(error, "cannot be read: %s", strerror(errno));
    else if (got == 0)
        buf_puts(error, "is empty");
    else if (memcmp(magic, MAGIC, got) != 0)
        buf_puts(error, "is not a loopscope recording, or was copied as text");
    else if (fread(&version, sizeof version, 1, stream) != 1)
        buf_puts(error, "is cut off before its first event");
    else if (!is_intact(version) || version.value == 0)
        buf_puts(error, "is damaged: its header fails its checksum");
    else if (le32toh(version.value) > RECORDING_VERSION)
        buf_printf(error, "has format version %u, and this loopscope reads up to %d: upgrade it",
                   le32toh(version.value), RECORDING_VERSION);
    else
        return 0;
    return -1;
}

static RecordingStatus damaged(long offset, Buf *error) {
    buf_printf(error, "is damaged: the block at byte %ld fails its checksum", offset);
    return RECORDING_DAMAGED;
}

static RecordingStatus stopped_short(FILE *stream, Buf *error) {
    if (!ferror(stream))
        return RECORDING_CUT;
    buf_printf(error, "cannot be read: %s", strerror(errno));
    return RECORDING_DAMAGED;
}

RecordingStatus recording_read(FILE *stream, TraceReader *reader, Buf *error) {
    long offset = ftell(stream);
    BlockHead head;
    if (fread(&head, sizeof head, 1, stream) != 1)
        return stopped_short(stream, error);
    size_t len = le32toh(head.len.value);
    if (!is_intact(head.len) || len > MAX_BLOCK_BYTES)
        return damaged(offset, error);

    uint8_t block[MAX_BLOCK_BYTES];
    size_t got = fread(block, 1, len, stream);
    if (got == len && checksum(block, len) != head.check)
        return damaged(offset, error);
    trace_reader_feed(reader, block, got);
    if (got < len)
        return stopped_short(stream, error);
    return len ? RECORDING_MORE : RECORDING_END;
}
