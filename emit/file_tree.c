#include "emit/file_tree.h"

#include <stdlib.h>

#include "base/name_map.h"
#include "value/string.h"

typedef struct Node {
    Slice name;
    const RepoFile *file; /* NULL for a directory */
    VEC(struct Node *) children;
    uint32_t parent;
} Node;

typedef struct Tree {
    Arena arena;
    NameMap by_path;
    Node root;
} Tree;

static bool add_file(Tree *tree, const RepoFile *file, Diagnostic *error)
{
    Node *node = &tree->root;

    for (const char *start = file->path, *end; *start; start = end) {
        end = strchrnul(start + 1, '/');
        Node **child =
            (Node **)name_map_place(&tree->arena, &tree->by_path, (Slice){file->path, (size_t)(end - file->path)});
        if (!*child) {
            *child = ARENA_NEW(&tree->arena, Node);
            (*child)->name = (Slice){start + 1, (size_t)(end - start - 1)};
            VEC_PUSH(&tree->arena, node->children, *child);
        }
        node = *child;
        if (*end ? node->file != NULL : node->children.count > 0)
            return fail(error, "%.*s would be both a file and a directory", (int)(end - file->path), file->path);
    }
    node->file = file;
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return slice_compare((*(const Node *const *)a)->name, (*(const Node *const *)b)->name);
}

static void write_tree(Tree *tree, Buffer *out)
{
    size_t section = out->length, count = tree->by_path.entries.count + 1;
    VEC(Node *) order = {0};

    buffer_extend(out, count * sizeof(FileRow));
    VEC_PUSH(&tree->arena, order, &tree->root);
    for (uint32_t i = 0; i < order.count; i++) {
        Node *node = order.items[i];
        FileRow row = {
            FILE_DIRECTORY, node->parent,        (uint32_t)(out->length - section), (uint32_t)node->name.length,
            order.count,    node->children.count};
        buffer_append(out, node->name);
        if (node->children.count)
            qsort((void *)node->children.items, node->children.count, sizeof(Node *), compare_names);
        VEC_EACH (child, node->children) {
            (*child)->parent = i;
            VEC_PUSH(&tree->arena, order, *child);
        }
        if (node->file) {
            row.kind = node->file->kind;
            row.size = (uint32_t)node->file->contents.length;
        }
        memcpy(out->data + section + i * sizeof row, &row, sizeof row);
    }
    /* Contents come last, so that finding a path touches few pages. */
    for (uint32_t i = 0; i < order.count; i++) {
        const RepoFile *file = order.items[i]->file;
        if (file)
            ((FileRow *)(out->data + section))[i].start = (uint32_t)(out->length - section);
        if (file && file->kind != FILE_CODE)
            buffer_append(out, file->contents);
    }
}

bool file_tree_write(const RepoContents *contents, Buffer *out, Diagnostic *error)
{
    Tree tree = {0};
    bool succeeded = true;

    for (uint32_t i = 0; i < contents->file_count && succeeded; i++)
        succeeded = add_file(&tree, &contents->files[i], error);
    if (succeeded && contents->file_count)
        write_tree(&tree, out);
    arena_free(&tree.arena);
    return succeeded;
}
