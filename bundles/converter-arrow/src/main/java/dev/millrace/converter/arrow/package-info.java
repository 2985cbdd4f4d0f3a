/** The converter for Arrow's IPC format. */
@NullMarked
package dev.millrace.converter.arrow;

import org.jspecify.annotations.NullMarked;
