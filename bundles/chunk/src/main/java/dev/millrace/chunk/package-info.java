/** Rerun's data model as immutable values: entities, timelines, cells, rows and chunks. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.chunk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
