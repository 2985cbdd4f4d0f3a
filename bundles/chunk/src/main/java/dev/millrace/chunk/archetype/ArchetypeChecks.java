package dev.millrace.chunk.archetype;

import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds components that are valid Arrow, but whose Arrow type does not match the component type
 * that they declare. The viewer cannot read such components.
 */
public final class ArchetypeChecks {
  private ArchetypeChecks() {}

  /** One sentence per component whose Arrow type is not that of its described component type. */
  public static List<String> problems(ChunkSchema schema) {
    List<String> problems = new ArrayList<>();
    for (ComponentSpec component : schema.components()) {
      String claimed = component.descriptor().componentType();
      DataType expected = claimed == null ? null : ComponentTypes.find(claimed);
      DataType found = component.type().element();
      if (expected != null && !sameShape(expected, found)) {
        problems.add(
            "component '%s' holds %s, but a %s is %s"
                .formatted(component.name(), found, claimed, expected));
      }
    }
    return problems;
  }

  /** Encoders differ in nullability and in the names of list items, and Rerun lets that pass. */
  private static boolean sameShape(DataType expected, DataType found) {
    if (found.kind() == TypeKind.BINARY && expected.kind() == TypeKind.LIST) {
      return expected.element().kind() == TypeKind.UINT8;
    }
    boolean same =
        expected.kind() == found.kind()
            && expected.size() == found.size()
            && expected.children().size() == found.children().size();
    for (int i = 0; same && i < expected.children().size(); i++) {
      same = sameShape(expected.children().get(i).type(), found.children().get(i).type());
    }
    return same;
  }
}
