/* Runs numbered jobs in forked workers, so that a job that crashes takes no other with it. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/json.h"

/* Runs in a worker, on its copy of the parent's memory. Returns a new value, or NULL and an error.
 */
typedef json_t *(*PoolWork)(guint index, gpointer data, GError **error);

/* Runs in the parent, as each job ends, with either what the job returned or why it failed; a
 * worker that died is an ERROR_HOST. Both are borrowed. FALSE, with an error, stops the pool. */
typedef gboolean (*PoolDone)(guint index, json_t *outcome, const GError *failure, gpointer data,
                             GError **error);

/* As fork, but the child does not outlive this process. */
pid_t pool_fork(void);

/* With 0 `workers` the jobs run in this process. Workers do not outlive it. */
gboolean pool_run(guint count, guint workers, PoolWork work, PoolDone done, gpointer data,
                  GError **error);
