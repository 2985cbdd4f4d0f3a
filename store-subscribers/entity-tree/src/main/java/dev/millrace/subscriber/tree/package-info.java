/** The subscriber that keeps rows and bytes per subtree. */
@NullMarked
package dev.millrace.subscriber.tree;

import org.jspecify.annotations.NullMarked;
