/**
 * Reads and writes Rerun's recordings (.rrd) and blueprints (.rbl). {@link
 * dev.millrace.rrd.RrdReader} reads an input from start to end, {@link dev.millrace.rrd.RrdFile}
 * loads single chunks on demand, and {@link dev.millrace.rrd.RrdWriter} writes a file.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.rrd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
