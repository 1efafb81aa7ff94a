/* A folder on disk or a commit, seen as one kind of tree. A folder is listed only when it is
 * entered and a file read only when it is wanted, so that work which is in its place costs the
 * same in any size of repository. No link is ever followed. */
#pragma once

#include "base/fileset.h"
#include "submission/repository.h"

typedef enum {
    NODE_FILE,
    NODE_FOLDER,
    NODE_LINK,
    NODE_SUBMODULE,
    NODE_DEVICE /* or a pipe or a socket */
} NodeType;

/* Nodes belong to their tree. */
typedef struct Node {
    char *name;
    char *key; /* the name, folded by tree_fold */
    NodeType type;
    int depth;
    struct Node *parent; /* NULL at the root */
    GPtrArray *children; /* of Node; NULL until listed */
    git_oid id;          /* in a commit */
} Node;

typedef struct {
    Node *root;
    char *folder;               /* NULL for a commit */
    git_repository *repository; /* borrowed */
    GPtrArray *walked;
    GError *unwalked; /* why tree_walk left something out, or NULL */
} Tree;

Tree *tree_of_folder(const char *folder);
Tree *tree_of_commit(const git_commit *commit);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* A new key that is the same for every letter case and Unicode spelling of a name. */
char *tree_fold(const char *name);
/* New, from the root. */
char *tree_path(const Node *node);

/* The node at exactly `path`, or the link or submodule that stands in its way; else NULL. */
Node *tree_lookup(Tree *tree, const char *path);
/* Makes the folder at `path` the root. FALSE when there is none. */
gboolean tree_enter(Tree *tree, const char *path);
/* Every node within the limits, shallow ones first, in an order that is the same on every host.
 * Hidden folders and copies of the course are not entered. The tree owns the array. */
const GPtrArray *tree_walk(Tree *tree);
/* Lists a folder, sorted by name. */
gboolean tree_list(Tree *tree, Node *folder, GError **error);

/* Adds a NODE_FILE to `set` as `name`. An ERROR_SUBMISSION when it is over `most` bytes. */
File *tree_read(Tree *tree, const Node *node, gsize most, FileSet *set, const char *name,
                GError **error);
