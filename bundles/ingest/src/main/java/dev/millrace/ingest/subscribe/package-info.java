/** Delivering commits to subscribers, each behind its own queue. */
@NullMarked
package dev.millrace.ingest.subscribe;

import org.jspecify.annotations.NullMarked;
