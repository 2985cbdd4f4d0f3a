/** Keeping recordings on disk, and reading them from there. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.journal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
