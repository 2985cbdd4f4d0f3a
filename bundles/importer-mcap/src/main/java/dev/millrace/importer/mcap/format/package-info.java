/** Reads the MCAP container. */
@NullMarked
package dev.millrace.importer.mcap.format;

import org.jspecify.annotations.NullMarked;
