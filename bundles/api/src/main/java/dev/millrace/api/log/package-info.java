/** Telling the user what went wrong where no caller could be told. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.log;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
