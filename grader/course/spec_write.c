#include "course/spec_write.h"

#include <yaml.h>

static int append(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

/* Returns the node's number in the document. The emitter quotes what its style cannot hold. */
static int add_node(yaml_document_t *document, const Spec *node, GHashTable *left_out)
{
    if (node->type == SPEC_TEXT) {
        yaml_scalar_style_t style = node->plain                ? YAML_PLAIN_SCALAR_STYLE
                                    : strchr(node->text, '\n') ? YAML_LITERAL_SCALAR_STYLE
                                                               : YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        return yaml_document_add_scalar(document, NULL, (yaml_char_t *)node->text, -1, style);
    }
    int parent = node->type == SPEC_MAP
                     ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
                     : yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    for (guint i = 0; i < node->items->len; i++) {
        const GPtrArray *handles = node->type == SPEC_MAP ? node->keys : node->items;
        if (g_hash_table_contains(left_out, handles->pdata[i]))
            continue;
        int child = add_node(document, node->items->pdata[i], left_out);
        if (node->type == SPEC_MAP)
            yaml_document_append_mapping_pair(
                document, parent, add_node(document, node->keys->pdata[i], left_out), child);
        else
            yaml_document_append_sequence_item(document, parent, child);
    }
    return parent;
}

char *spec_write(const Spec *root, GHashTable *left_out)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_node(&document, root, left_out);
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document); /* frees the document */
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
