/* value/resource_list.h: lists of resources, which a resource leaves by itself when it is freed. */
#pragma once

#include "value/value.h"

/* Every resource is allocated as one of these. */
typedef struct ListedResource {
    Resource resource;
    struct ListedResource *next;
    struct ListedResource **link; /* the pointer to it, or NULL if it is in no list */
} ListedResource;

static inline void resource_list_add(ListedResource **list, Resource *resource)
{
    ListedResource *listed = (ListedResource *)resource;

    listed->next = *list;
    listed->link = list;
    if (*list)
        (*list)->link = &listed->next;
    *list = listed;
}

static inline void resource_list_remove(Resource *resource)
{
    const ListedResource *listed = (ListedResource *)resource;

    if (listed->link)
        *listed->link = listed->next;
    if (listed->next)
        listed->next->link = listed->link;
}
