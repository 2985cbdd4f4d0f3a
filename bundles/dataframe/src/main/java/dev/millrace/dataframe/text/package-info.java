/**
 * Helps a converter of a text format to find the file's encoding, and to read dates and times as
 * the converters for CSV and JSON Lines do.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.dataframe.text;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
