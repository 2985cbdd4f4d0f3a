/**
 * Turns the messages of a ROS bag or an MCAP file into a recording. An importer has only to read
 * the container, as a {@link dev.millrace.bag.Bag}.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.bag;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
