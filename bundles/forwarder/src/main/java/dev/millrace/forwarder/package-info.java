/** Forwards a hub's journal and tables to another hub. */
@NullMarked
package dev.millrace.forwarder;

import org.jspecify.annotations.NullMarked;
