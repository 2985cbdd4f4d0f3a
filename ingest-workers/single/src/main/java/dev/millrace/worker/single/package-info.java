/** The strategy with one background worker. */
@NullMarked
package dev.millrace.worker.single;

import org.jspecify.annotations.NullMarked;
