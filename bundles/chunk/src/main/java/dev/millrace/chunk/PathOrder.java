package dev.millrace.chunk;

import java.util.List;

/** The order in which Rerun lists entities. */
final class PathOrder {
  private PathOrder() {}

  static int compare(List<String> a, List<String> b) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      int order = Boolean.compare(a.get(i).startsWith("__"), b.get(i).startsWith("__"));
      order = order != 0 ? order : compareParts(a.get(i), b.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.size(), b.size());
  }

  private static int compareParts(String a, String b) {
    int i = 0;
    int j = 0;
    while (i < a.length() && j < b.length()) {
      int digitsA = digitsEnd(a, i);
      int digitsB = digitsEnd(b, j);
      int order;
      if (digitsA > i && digitsB > j) {
        order = compareNumbers(number(a, i, digitsA), number(b, j, digitsB));
        i = digitsA;
        j = digitsB;
      } else {
        order = compareCharacters(a.charAt(i++), b.charAt(j++));
      }
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.length() - i, b.length() - j);
  }

  private static int digitsEnd(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  private static String number(String text, int from, int to) {
    int start = from;
    while (start < to && text.charAt(start) == '0') {
      start++;
    }
    return text.substring(start, to);
  }

  private static int compareNumbers(String a, String b) {
    return a.length() != b.length() ? Integer.compare(a.length(), b.length()) : a.compareTo(b);
  }

  private static int compareCharacters(char a, char b) {
    int order = Integer.compare(lower(a), lower(b));
    return order != 0 ? order : Character.compare(a, b);
  }

  private static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  }
}
