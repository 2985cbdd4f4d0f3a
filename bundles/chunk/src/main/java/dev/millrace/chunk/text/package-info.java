/** Values and times as text, for people. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.chunk.text;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
