/** The ingestion pipeline: queues, ordering and commit numbers. */
@NullMarked
package dev.millrace.ingest;

import org.jspecify.annotations.NullMarked;
