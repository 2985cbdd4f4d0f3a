/** Arrow values as text and JSON. */
@NullMarked
package dev.millrace.cells;

import org.jspecify.annotations.NullMarked;
