/** Following the store's changes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.subscribe;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
