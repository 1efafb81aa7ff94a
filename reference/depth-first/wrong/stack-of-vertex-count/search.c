#include <stdlib.h>

#include "graph.h"
#include "int_stack.h"

void depth_first(const Graph *graph, int start, void (*visit)(int vertex))
{
    bool *seen = calloc(graph->count, sizeof *seen);
    int *waiting = malloc(graph->count * sizeof *waiting);
    int size = 0;
    waiting[size++] = start;
    while (size > 0) {
        int v = waiting[--size];
        if (seen[v])
            continue;
        seen[v] = true;
        visit(v);
        for (int i = graph->degree[v] - 1; i >= 0; i--)
            waiting[size++] = graph->neighbours[v][i];
    }
    free(waiting);
    free(seen);
}
