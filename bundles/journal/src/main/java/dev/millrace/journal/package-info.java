/** The journal's threads: appending, compaction and recovery. */
@NullMarked
package dev.millrace.journal;

import org.jspecify.annotations.NullMarked;
