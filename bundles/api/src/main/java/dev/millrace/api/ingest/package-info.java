/** Bringing messages from a source into the store. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.api.ingest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
