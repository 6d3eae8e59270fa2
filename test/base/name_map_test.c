#include <criterion/criterion.h>

#include "base/name_map.h"

Test(name_map, finds_every_name_and_keeps_their_order)
{
    Arena arena = {0};
    NameMap map = {.folds_case = true};

    for (int i = 0; i < 1000; i++) {
        char *name = arena_format(&arena, "Some\\Long\\Name%d", i);
        *name_map_place(&arena, &map, slice_of(name)) = name;
    }
    for (int i = 0; i < 1000; i++) {
        const char *found = name_map_find(&map, slice_of(arena_format(&arena, "some\\LONG\\name%d", i)));
        cr_assert_eq(found, map.entries.items[i].name);
    }
    cr_expect_null(name_map_find(&map, SLICE("Some|Long|Name1")));
    arena_free(&arena);
}

Test(name_map, tells_cases_apart_by_default)
{
    Arena arena = {0};
    NameMap map = {0};

    *name_map_place(&arena, &map, SLICE("name")) = &map;
    cr_expect_null(name_map_find(&map, SLICE("Name")));
    cr_expect_eq(name_map_find(&map, SLICE("name")), &map);
    arena_free(&arena);
}
