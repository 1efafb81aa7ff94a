#ifndef GRAPH_H
#define GRAPH_H

typedef struct {
    int count;        /* the vertices are 0 to count - 1 */
    int *degree;      /* degree[v] edges leave v */
    int **neighbours; /* neighbours[v][i] is where the i-th of them leads */
} Graph;

void depth_first(const Graph *graph, int start, void (*visit)(int vertex));

#endif
