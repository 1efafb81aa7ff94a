/* What the drivers share. A driver reads one step a line and reports one line for each step, so
 * that a failure can be shown step by step. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stackgrade.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char line[1024];  /* without its line end */
    const char *rest; /* after the first word and one space */
    int number;       /* the number that `rest` starts with, or 0 */
} Step;

static inline bool step_read(Step *step)
{
    if (!fgets(step->line, sizeof step->line, stdin))
        return false;
    step->line[strcspn(step->line, "\r\n")] = '\0';
    const char *space = strchr(step->line, ' ');
    step->rest = space ? space + 1 : "";
    step->number = atoi(step->rest);
    return true;
}

/* Whether the step's first word is `word`. */
static inline bool step_is(const Step *step, const char *word)
{
    size_t length = strlen(word);
    return strncmp(step->line, word, length) == 0 &&
           (step->line[length] == ' ' || step->line[length] == '\0');
}

/* A copy in a block of its exact size, so that reading past its end is noticed. */
static inline char *copy_text(const char *text)
{
    return strcpy(malloc(strlen(text) + 1), text);
}

/* `count` times `before`, then `middle`, then `count` times `after`. The caller frees it. */
static inline char *nest_text(int count, const char *before, const char *middle, const char *after)
{
    char *text = malloc(count * (strlen(before) + strlen(after)) + strlen(middle) + 1);
    char *end = text;
    for (int i = 0; i <= 2 * count; i++) {
        const char *part = i < count ? before : i == count ? middle : after;
        end += strlen(strcpy(end, part));
    }
    return text;
}

/* Reports numbers as they come, with five or more that count up or down shortened to A..B. */
typedef struct {
    long first, direction, length;
} Series;

static inline void series_flush(Series *series)
{
    long last = series->first + (series->length - 1) * series->direction;
    if (series->length >= 5)
        stackgrade_report(" %ld..%ld", series->first, last);
    else
        for (long i = 0; i < series->length; i++)
            stackgrade_report(" %ld", series->first + i * series->direction);
    series->length = 0;
}

static inline void series_add(Series *series, int value)
{
    if (series->length == 1)
        series->direction = value > series->first ? 1 : -1;
    if (series->length > 0 && value != series->first + series->length * series->direction)
        series_flush(series);
    if (series->length++ == 0)
        series->first = value;
}

#endif
