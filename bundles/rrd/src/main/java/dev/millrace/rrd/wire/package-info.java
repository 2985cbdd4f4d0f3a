/** Rerun's protobuf messages and their framing in a file. */
@NullMarked
package dev.millrace.rrd.wire;

import org.jspecify.annotations.NullMarked;
