/** Keeps tables as tables, in memory and as Arrow files. */
@NullMarked
package dev.millrace.tables;

import org.jspecify.annotations.NullMarked;
