package dev.millrace.bag.decode;

import dev.millrace.chunk.error.Limits;

/**
 * Bounds the type that a definition expands to, since a few lines can describe one of billions of
 * fields.
 */
final class TypeBudget {
  private static final int MAX_FIELDS = 1 << 14;
  private static final int MAX_DEPTH = 28;

  private int fields;

  void spend(int depth) {
    Limits.check("the count of a type's fields", ++fields, MAX_FIELDS);
    Limits.check("the depth of a type", depth, MAX_DEPTH);
  }
}
