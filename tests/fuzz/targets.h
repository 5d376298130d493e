/* The two doors by which untrusted bytes come in. Each reads them as the program does, then gives
 * whatever was accepted to every report and to the panels. They abort if a control character gets
 * into any text, and return how many events were read. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A whole recording file. */
uint32_t targets_recording(const uint8_t *bytes, size_t len);
/* A stream of records, sent through a real ring. */
uint32_t targets_ring(const uint8_t *bytes, size_t len);
