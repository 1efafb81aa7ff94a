/* A linked stack of frames, each with the place at which its call goes on. */
#include <stdlib.h>

#include "tree.h"

typedef struct frame {
    const Tree *node;
    bool left_done;
    struct frame *caller;
} Frame;

static bool call(Frame **top, const Tree *node)
{
    Frame *frame = node ? malloc(sizeof *frame) : NULL;
    if (frame) {
        *frame = (Frame){node, false, *top};
        *top = frame;
    }
    return frame || !node;
}

bool walk_in_order(const Tree *root, void (*visit)(int value))
{
    Frame *top = NULL;
    bool ok = call(&top, root);
    while (top) {
        Frame frame = *top;
        if (ok && !frame.left_done) {
            top->left_done = true;
            ok = call(&top, frame.node->left);
            continue;
        }
        free(top);
        top = frame.caller;
        if (ok) {
            visit(frame.node->value);
            ok = call(&top, frame.node->right);
        }
    }
    return ok;
}
