#include <stdlib.h>

#include "graph.h"
#include "int_stack.h"

void depth_first(const Graph *graph, int start, void (*visit)(int vertex))
{
    bool *seen = calloc(graph->count, sizeof *seen);
    IntStack waiting;
    stack_init(&waiting);
    stack_push(&waiting, start);
    for (int v; stack_pop(&waiting, &v);) {
        seen[v] = true;
        visit(v);
        for (int i = graph->degree[v] - 1; i >= 0; i--) {
            int next = graph->neighbours[v][i];
            if (!seen[next])
                stack_push(&waiting, next);
            seen[next] = true;
        }
    }
    stack_destroy(&waiting);
    free(seen);
}
