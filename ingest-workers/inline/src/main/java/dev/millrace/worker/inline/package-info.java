/** The strategy with no threads. */
@NullMarked
package dev.millrace.worker.inline;

import org.jspecify.annotations.NullMarked;
