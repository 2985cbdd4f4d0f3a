/** What converters of text share: encodings and dates. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.dataframe.text;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
