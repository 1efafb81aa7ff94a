#!/bin/sh
# Gradescope runs this once, as root, when it builds the image.
set -eu
source=$(cd "$(dirname "$0")" && pwd)
# Students' code runs as another user, who must not reach the references.
chmod 700 "$source"
cd "$source/stackgrade"
sh scripts/setup build -DBUILD_TESTING=OFF

# Runs the references now, so that no student waits for them. An image's builder may not allow the
# sandbox; then the work is done at each submission.
mkdir -p "$source/nothing"
STACKGRADE_CACHE=$source/cache build/stackgrade check "$source/nothing" \
  --course "$source/course" EXERCISES >/dev/null || true
