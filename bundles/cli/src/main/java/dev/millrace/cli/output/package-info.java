/** Tables, CSV, JSON and progress, for terminals and files. */
@NullMarked
package dev.millrace.cli.output;

import org.jspecify.annotations.NullMarked;
