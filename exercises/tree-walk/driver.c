/* Each line is one tree: numbers to put in a search tree, left N, or right N. */
#include "driver.h"
#include "tree.h"

static Series visited;
static int visits, count;

static void visit(int value)
{
    series_add(&visited, value);
    if (++visits > count) {
        series_flush(&visited);
        stackgrade_report(", which is more visits than nodes\n");
        exit(0);
    }
}

static void make_chain(Tree *nodes, int length, bool left)
{
    for (count = 0; count < length; count++) {
        Tree *child = count + 1 < length ? &nodes[count + 1] : NULL;
        nodes[count] = left ? (Tree){length - count, child, NULL} : (Tree){count + 1, NULL, child};
    }
}

static void make_search_tree(Tree *nodes, const char *text)
{
    Tree *root = NULL;
    count = 0;
    for (int value, used; sscanf(text, "%d%n", &value, &used) == 1; text += used) {
        Tree **place = &root;
        while (*place)
            place = value < (*place)->value ? &(*place)->left : &(*place)->right;
        *place = &nodes[count++];
        **place = (Tree){value, NULL, NULL};
    }
}

int main(void)
{
    for (Step step; step_read(&step);) {
        bool chain = step_is(&step, "left") || step_is(&step, "right");
        size_t size = (chain ? (size_t)step.number : sizeof step.line) * sizeof(Tree);
        Tree *nodes = calloc(1, size), *before = malloc(size);
        if (chain)
            make_chain(nodes, step.number, step_is(&step, "left"));
        else
            make_search_tree(nodes, step.line);
        memcpy(before, nodes, size);
        visits = 0;
        stackgrade_report("visits");
        bool done = walk_in_order(count ? nodes : NULL, visit);
        series_flush(&visited);
        stackgrade_report("%s%s\n", done ? "" : ", returns false",
                          memcmp(before, nodes, size) ? ", changes the tree" : "");
        free(nodes);
        free(before);
    }
    return 0;
}
