/** The commands. */
@NullMarked
package dev.millrace.cli;

import org.jspecify.annotations.NullMarked;
