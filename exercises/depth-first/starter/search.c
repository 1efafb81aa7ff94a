#include <stdlib.h>

#include "graph.h"
#include "int_stack.h"

void depth_first(const Graph *graph, int start, void (*visit)(int vertex))
{
}
