/** Writes the project of a new plug-in. */
@NullMarked
package dev.millrace.cli.scaffold;

import org.jspecify.annotations.NullMarked;
