/* A circular, doubly linked list whose links live in its items. */
#ifndef PORT_LIST_H
#define PORT_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *previous;
    struct link *next;
};

#define ITEM_OF(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

#define FOR_EACH_LINK(at, list)                                                                    \
    for (struct link * (at) = (list)->next; (at) != (list); (at) = (at)->next)

static inline void list_init(struct link *list)
{
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list)
{
    return list->next == list;
}

static inline void list_append(struct link *list, struct link *item)
{
    item->previous = list->previous;
    item->next = list;
    list->previous->next = item;
    list->previous = item;
}

/* Leaves the item as an empty list, so removing it again does no harm. */
static inline void list_remove(struct link *item)
{
    item->previous->next = item->next;
    item->next->previous = item->previous;
    list_init(item);
}

/* Moves all of `from` to the end of `list`. */
static inline void list_join(struct link *list, struct link *from)
{
    if (list_is_empty(from))
        return;
    from->next->previous = list->previous;
    list->previous->next = from->next;
    from->previous->next = list;
    list->previous = from->previous;
    list_init(from);
}

/* Removes and returns the first item, or NULL. */
static inline struct link *list_pop(struct link *list)
{
    struct link *item = list->next;
    if (item == list)
        return NULL;
    list->next = item->next;
    item->next->previous = list;
    list_init(item);
    return item;
}

#endif
