/** Arrow's IPC stream format, on heap arrays. */
@NullMarked
package dev.millrace.rrd.ipc;

import org.jspecify.annotations.NullMarked;
