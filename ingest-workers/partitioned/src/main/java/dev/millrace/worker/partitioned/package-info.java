/** The strategy with many workers per recording. */
@NullMarked
package dev.millrace.worker.partitioned;

import org.jspecify.annotations.NullMarked;
