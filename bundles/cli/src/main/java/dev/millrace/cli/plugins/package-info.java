/** Installing bundles and configurations while running. */
@NullMarked
package dev.millrace.cli.plugins;

import org.jspecify.annotations.NullMarked;
