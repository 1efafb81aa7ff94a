#include "base/asset.h"

#include <string.h>

const char *asset_text(const char *path)
{
    for (const Asset *asset = asset_table; asset->path; asset++)
        if (strcmp(asset->path, path) == 0)
            return asset->start;
    g_error("the asset %s is not built in", path);
}

FileSet *asset_folder(const char *prefix)
{
    FileSet *files = fileset_new();
    for (const Asset *asset = asset_table; asset->path; asset++)
        if (g_str_has_prefix(asset->path, prefix))
            fileset_add(files, asset->path + strlen(prefix), asset->path, asset->start,
                        asset->end - asset->start);
    return files;
}
