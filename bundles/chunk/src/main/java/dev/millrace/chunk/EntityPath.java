package dev.millrace.chunk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The name of an entity: a list of non-empty parts. {@link #toString} gives the escaped text, which
 * {@link #parse} and Rerun both read back to the same parts.
 */
public final class EntityPath implements Comparable<EntityPath> {
  public static final EntityPath ROOT = new EntityPath("/");

  /**
   * The entity that holds the properties that Rerun sets on a recording. Users' properties are in
   * entities beneath it.
   */
  public static final EntityPath PROPERTIES = new EntityPath("/__properties");

  private final String text;

  private EntityPath(String text) {
    this.text = text;
  }

  /**
   * Parses a path as leniently as Rerun parses stored paths, so no text is an error: empty parts
   * are dropped, special characters may go unescaped, and an unknown escape loses its backslash.
   */
  public static EntityPath parse(String text) {
    return PathText.isPlain(text) ? new EntityPath(text) : of(PathText.split(text));
  }

  /** Makes a path from unescaped parts, none of which may be empty. */
  public static EntityPath of(List<String> parts) {
    return parts.isEmpty() ? ROOT : new EntityPath(PathText.join(parts));
  }

  /** The unescaped parts. */
  public List<String> parts() {
    return PathText.split(text);
  }

  /**
   * The path without escapes, for display. A part that contains a slash then looks like two parts.
   */
  public String readable() {
    return text.indexOf('\\') < 0 ? text : "/" + String.join("/", parts());
  }

  public EntityPath child(String part) {
    return new EntityPath((isRoot() ? "" : text) + PathText.join(List.of(part)));
  }

  /** The path without its last part, or null for the root. */
  public @Nullable EntityPath parent() {
    if (text.indexOf('\\') < 0) {
      int slash = text.lastIndexOf('/');
      return isRoot() ? null : slash == 0 ? ROOT : new EntityPath(text.substring(0, slash));
    }
    List<String> parts = parts();
    return of(parts.subList(0, parts.size() - 1));
  }

  public boolean isRoot() {
    return text.length() == 1;
  }

  /** Whether this is {@code subtree} or lies beneath it. */
  public boolean isWithin(EntityPath subtree) {
    int length = subtree.text.length();
    return subtree.isRoot()
        || (text.startsWith(subtree.text)
            && (text.length() == length || text.charAt(length) == '/'));
  }

  /**
   * Compares part by part. Runs of digits compare as numbers, and reserved parts, which begin with
   * {@code __}, come last.
   */
  @Override
  public int compareTo(EntityPath other) {
    if (text.equals(other.text)) {
      return 0;
    }
    // Neighbours in a sort share most of their parts, which need not be taken apart.
    int shared = 0;
    for (int i = 0;
        i < Math.min(text.length(), other.text.length())
            && text.charAt(i) == other.text.charAt(i)
            && text.charAt(i) != '\\';
        i++) {
      shared = text.charAt(i) == '/' ? i : shared;
    }
    int order =
        PathOrder.compare(
            PathText.split(text.substring(shared)), PathText.split(other.text.substring(shared)));
    return order != 0 ? order : text.compareTo(other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntityPath that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    // Numbered names have neighbouring hashes, which make a search of a Set.copyOf linear.
    return text.hashCode() * 0x9E3779B9;
  }

  @Override
  public String toString() {
    return text;
  }
}
