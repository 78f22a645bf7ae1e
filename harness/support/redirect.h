/* Reading a stored copy in place of a file that the user named, as a reproduction does. */
#pragma once

/* Makes `copy` stand for the user's file or folder `name`, which keeps its name in results. */
void path_redirect(const char *name, const char *copy);

/* Where to read what the user has named: the name itself, unless it has been redirected. */
const char *path_to_read(const char *name);
