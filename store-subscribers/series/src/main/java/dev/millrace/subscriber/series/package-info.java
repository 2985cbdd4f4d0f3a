/** Summaries of time series that can be zoomed into. */
@NullMarked
package dev.millrace.subscriber.series;

import org.jspecify.annotations.NullMarked;
