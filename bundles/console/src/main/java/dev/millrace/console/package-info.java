/** The console: servlets on the HTTP whiteboard, and the page that they serve. */
@NullMarked
package dev.millrace.console;

import org.jspecify.annotations.NullMarked;
