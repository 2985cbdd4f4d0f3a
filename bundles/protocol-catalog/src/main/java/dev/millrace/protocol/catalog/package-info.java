/**
 * Rerun's catalog protocol, read-only. An application is a dataset, and a recording is a segment.
 */
@NullMarked
package dev.millrace.protocol.catalog;

import org.jspecify.annotations.NullMarked;
