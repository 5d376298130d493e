#include "ui/scene/tiling.h"

#include <sys/param.h>

enum {
    MAX_CHILDREN = 8
};

typedef struct {
    TilingBox *boxes;
    int count;
    bool is_across; /* the axis is that of columns */
} Tiling;

/* The items of a bracket that have a box in them. */
typedef struct {
    const char *items[MAX_CHILDREN];
    TilingWish wishes[MAX_CHILDREN];
    int count;
} Children;

static bool is_bracket(const char *item) {
    return *item == '(' || *item == '[';
}

static const char *past(const char *item) {
    for (int depth = 0;; item++) {
        depth += is_bracket(item) - (*item == ')' || *item == ']');
        if (!depth)
            return item + 1;
    }
}

/* Whether the items of this bracket follow one another along the axis. */
static bool divides(const Tiling *tiling, const char *bracket) {
    return (*bracket == '(') == tiling->is_across;
}

static TilingBox *box_for(const Tiling *tiling, char letter) {
    for (int i = 0; i < tiling->count; i++)
        if (tiling->boxes[i].letter == letter)
            return &tiling->boxes[i];
    return NULL;
}

static TilingWish wish_of(const Tiling *tiling, const char *item);

static Children children_of(const Tiling *tiling, const char *bracket) {
    Children children = {0};
    for (const char *item = bracket + 1; *item != ')' && *item != ']'; item = past(item)) {
        TilingWish wish = wish_of(tiling, item);
        if (wish.at[TILING_LEAST] && children.count < MAX_CHILDREN) {
            children.items[children.count] = item;
            children.wishes[children.count++] = wish;
        }
    }
    return children;
}

/* All zeros for an item with no box. */
static TilingWish wish_of(const Tiling *tiling, const char *item) {
    TilingWish wish = {0};
    if (!is_bracket(item)) {
        const TilingBox *box = box_for(tiling, *item);
        return !box ? wish : tiling->is_across ? box->cols : box->rows;
    }
    Children children = children_of(tiling, item);
    for (int i = 0; i < children.count; i++) {
        const TilingWish *child = &children.wishes[i];
        wish.greed = MAX(wish.greed, child->greed);
        for (int level = 0; level < TILING_LEVEL_COUNT; level++)
            wish.at[level] = divides(tiling, item) ? wish.at[level] + child->at[level]
                                                   : MAX(wish.at[level], child->at[level]);
    }
    return wish;
}

/* Adds `amount` to `sizes`, in proportion to `weights`. */
static void spread(int *sizes, const int *weights, int count, int amount) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    for (int i = 0; i < count && total; i++) {
        int share = (amount * weights[i] + total / 2) / total;
        sizes[i] += share;
        amount -= share;
        total -= weights[i];
    }
}

static void divide(const Children *children, int length, int *sizes) {
    int weights[MAX_CHILDREN];
    for (int level = 0; level < TILING_LEVEL_COUNT; level++) {
        int lacking = 0;
        for (int i = 0; i < children->count; i++)
            lacking += weights[i] = children->wishes[i].at[level] - sizes[i];
        spread(sizes, weights, children->count, MIN(lacking, length));
        length -= MIN(lacking, length);
    }
    int greed = 0;
    for (int i = 0; i < children->count; i++)
        greed = MAX(greed, children->wishes[i].greed);
    for (int i = 0; i < children->count; i++)
        weights[i] = children->wishes[i].greed == greed ? sizes[i] : 0;
    spread(sizes, weights, children->count, length);
}

static void place(const Tiling *tiling, const char *item, int start, int length) {
    if (!is_bracket(item)) {
        Rect *area = &box_for(tiling, *item)->area;
        *(tiling->is_across ? &area->x : &area->y) = start;
        *(tiling->is_across ? &area->width : &area->height) = length;
        return;
    }
    Children children = children_of(tiling, item);
    int sizes[MAX_CHILDREN] = {0};
    if (divides(tiling, item))
        divide(&children, length, sizes);
    for (int i = 0; i < children.count; i++) {
        place(tiling, children.items[i], start, divides(tiling, item) ? sizes[i] : length);
        start += sizes[i];
    }
}

bool tiling_share(const char *plan, TilingBox *boxes, int count, bool is_across, Rect area) {
    Tiling tiling = {boxes, count, is_across};
    int length = is_across ? area.width : area.height;
    if (wish_of(&tiling, plan).at[TILING_LEAST] > length)
        return false;
    place(&tiling, plan, is_across ? area.x : area.y, length);
    return true;
}

TilingWish tiling_wish(const char *plan, TilingBox *boxes, int count, bool is_across) {
    return wish_of(&(Tiling){boxes, count, is_across}, plan);
}
