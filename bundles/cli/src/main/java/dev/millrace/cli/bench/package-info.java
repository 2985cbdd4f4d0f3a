/** Measuring strategies and subscribers side by side. */
@NullMarked
package dev.millrace.cli.bench;

import org.jspecify.annotations.NullMarked;
