/** The files of a data directory. */
@NullMarked
package dev.millrace.journal.directory;

import org.jspecify.annotations.NullMarked;
