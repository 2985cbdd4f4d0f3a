/** Writes a command's results, messages and progress to terminals and files. */
@NullMarked
package dev.millrace.cli.output;

import org.jspecify.annotations.NullMarked;
