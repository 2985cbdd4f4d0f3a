/** The index beside each segment, which tells where its chunks are and what they hold. */
@NullMarked
package dev.millrace.journal.index;

import org.jspecify.annotations.NullMarked;
