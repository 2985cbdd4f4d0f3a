/** The calls behind the commands that manage a hub. */
@NullMarked
package dev.millrace.protocol.admin;

import org.jspecify.annotations.NullMarked;
