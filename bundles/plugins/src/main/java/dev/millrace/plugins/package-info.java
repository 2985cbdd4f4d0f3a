/** Starts the distribution's bundles on demand, and installs plug-ins. */
@NullMarked
package dev.millrace.plugins;

import org.jspecify.annotations.NullMarked;
