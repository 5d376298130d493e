/* The two doors by which untrusted bytes come in. Each reads them as the program does, folds what
 * was accepted, and returns how many events that was. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A whole recording file. */
uint32_t targets_recording(const uint8_t *bytes, size_t len);
/* A stream of records, sent through a real ring. */
uint32_t targets_ring(const uint8_t *bytes, size_t len);
/* The same, but much slower: it also gives the trace to every report and to the panels, and aborts
 * if a control character gets into any of their text. */
uint32_t targets_reports(const uint8_t *bytes, size_t len);
