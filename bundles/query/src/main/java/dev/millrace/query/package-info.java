/** Queries over any {@link dev.millrace.api.store.ChunkSource}, with Rerun's semantics. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.query;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
