/** The journal's threads: appending, upkeep and recovery. */
@NullMarked
package dev.millrace.journal;

import org.jspecify.annotations.NullMarked;
