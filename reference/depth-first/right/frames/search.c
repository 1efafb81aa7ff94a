/* The recursion's own frames: a vertex, and how far its loop has come. */
#include <stdlib.h>

#include "graph.h"

void depth_first(const Graph *graph, int start, void (*visit)(int vertex))
{
    struct frame {
        int v, i;
    } *frames = malloc(graph->count * sizeof *frames);
    char *seen = calloc(graph->count, 1);
    int top = 0;
    frames[0] = (struct frame){start, 0};
    seen[start] = 1;
    visit(start);
    while (top >= 0) {
        struct frame *frame = &frames[top];
        if (frame->i == graph->degree[frame->v]) {
            top--;
            continue;
        }
        int next = graph->neighbours[frame->v][frame->i++];
        if (!seen[next]) {
            seen[next] = 1;
            visit(next);
            frames[++top] = (struct frame){next, 0};
        }
    }
    free(seen);
    free(frames);
}
