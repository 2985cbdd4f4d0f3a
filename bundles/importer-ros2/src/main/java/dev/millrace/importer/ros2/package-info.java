/** The importer of ROS 2 bags: folders of MCAP or SQLite files, and single SQLite files. */
@NullMarked
package dev.millrace.importer.ros2;

import org.jspecify.annotations.NullMarked;
