/** Rerun's common archetypes, described as data. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.chunk.archetype;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
