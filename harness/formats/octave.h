/* Octave's own text files, whose comments say how the numbers under them are to be read. */
#pragma once

#include "formats/text_file.h"

/* Fails if the unread text is such a file, and its numbers are not the rows of one matrix. */
bool octave_check_table(text_file *file, failure *why);
