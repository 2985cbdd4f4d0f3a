/** The strategy with one worker per recording. */
@NullMarked
package dev.millrace.worker.perstore;

import org.jspecify.annotations.NullMarked;
