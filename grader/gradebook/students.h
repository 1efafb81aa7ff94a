/* The people in a gradebook. Work belongs to an owner: a team, or a student who is in none. */
#pragma once

#include "gradebook/gradebook.h"
#include "submission/roster.h"

const char *students_owner(const RosterEntry *entry);

/* Gives the people of a Canvas download the ids that they had before. Names change, and a namesake
 * may be alone in one download. */
void students_recognise(Gradebook *book, Roster *roster);
/* An ERROR_INPUT when the entry puts a student in another team than the one with their work. */
gboolean students_keep_team(Gradebook *book, const RosterEntry *entry, GError **error);
/* Adds or updates a student. Details that the entry lacks are kept. */
void students_store(Gradebook *book, const RosterEntry *entry);
/* Takes whoever is not on `roster` off the class list, keeping their work. Returns their ids,
 * which are the caller's. */
GStrv students_unlist_others(Gradebook *book, const Roster *roster);
/* Why an owner's latest collection failed; NULL once one has succeeded. */
void students_set_problem(Gradebook *book, const char *owner, const char *problem);

/* The owner of a student's or a team's work, which is the caller's. NULL, with an ERROR_INPUT that
 * offers the nearest name, when nobody has that name. */
char *students_find_owner(Gradebook *book, const char *name, GError **error);
