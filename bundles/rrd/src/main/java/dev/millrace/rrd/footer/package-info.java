/** The footer of a file: one manifest of chunks per store. */
@NullMarked
package dev.millrace.rrd.footer;

import org.jspecify.annotations.NullMarked;
