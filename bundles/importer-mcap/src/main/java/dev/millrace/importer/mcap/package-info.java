/** The importer of MCAP files. */
@NullMarked
package dev.millrace.importer.mcap;

import org.jspecify.annotations.NullMarked;
