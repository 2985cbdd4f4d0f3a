/** Tables, and the converters that read them from files. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.api.table;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
