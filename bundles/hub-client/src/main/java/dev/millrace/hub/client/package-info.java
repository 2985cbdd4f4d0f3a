/** The commands' side of a call to a hub. */
@NullMarked
package dev.millrace.hub.client;

import org.jspecify.annotations.NullMarked;
