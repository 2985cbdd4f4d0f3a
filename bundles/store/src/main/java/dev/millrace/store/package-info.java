/** The in-memory store. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.store;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
