/** Tokens, trusted addresses and the identity for TLS. */
@NullMarked
package dev.millrace.access;

import org.jspecify.annotations.NullMarked;
