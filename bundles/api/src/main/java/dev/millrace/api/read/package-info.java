/** Reading recordings whole, wherever their rows are kept. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.read;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
