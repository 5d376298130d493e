/* What a node is called in a sentence. */
#pragma once

#include "order/graph.h"
#include "words/phrase.h"

/* "foo", "tick#2", "the rest of load", "load's timer". If the node `beside` it would read alike,
 * its line, its delay or its id is added. */
const char *order_name(Phrases *words, const OrderGraph *graph, uint32_t node, uint32_t beside);
/* For the timer behind `await sleep(10)` and its like, which runs no code of its own: the callback
 * that it wakes, and is named after. Otherwise TIMELINE_NEVER. */
uint32_t order_name_woken(const OrderGraph *graph, uint32_t node);
/* Whether `node` is a promise job that entered none of the user's code, and printed nothing. */
bool order_name_is_hidden(const OrderGraph *graph, uint32_t node);
