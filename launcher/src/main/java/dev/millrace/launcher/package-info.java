/** Starts Felix with a set of bundles and runs one command in it. */
@NullMarked
package dev.millrace.launcher;

import org.jspecify.annotations.NullMarked;
