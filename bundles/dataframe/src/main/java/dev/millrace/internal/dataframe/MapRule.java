package dev.millrace.internal.dataframe;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rule such as {@code x,y,z=/robot:Points3D:positions}, which gathers columns into a component of
 * a common archetype.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record MapRule(ComponentSpec spec, @Nullable EntityPath entity, Cells.Shape shape, int[] sources) {
  /** The end is checked first, or a wrong rule would be scanned again from each equals sign. */
  private static final Pattern FORM =
      Pattern.compile("(?=.*:\\w++:\\w++\\z)(.+)=(.*):(\\w+):(\\w+)", Pattern.DOTALL);

  /** Takes the rule's columns. Its entity is null if it names none. */
  static MapRule of(String rule, Columns columns) {
    Matcher parts = FORM.matcher(rule);
    if (!parts.matches()) {
      throw columns.misuse(
          "‹map› '" + rule + "' is not of the form x,y,z=/robot:Points3D:positions");
    }
    ComponentSpec spec = component(parts.group(3), parts.group(4), columns);
    int[] sources =
        Stream.of(parts.group(1).split(",", -1))
            .mapToInt(name -> columns.take(name, "‹map›"))
            .toArray();
    Cells.Shape shape =
        shape(spec.type().element(), IntStream.of(sources).mapToObj(columns::plainType).toList());
    if (shape == null) {
      throw columns.misuse(
          "‹map›: "
              + spec.name()
              + " holds "
              + spec.type().element()
              + ", which cannot be made of "
              + IntStream.of(sources)
                  .mapToObj(
                      column ->
                          columns.fields.get(column).name()
                              + " ("
                              + columns.plainType(column)
                              + ")")
                  .collect(Collectors.joining(", ")));
    }
    return new MapRule(
        spec, parts.group(2).isEmpty() ? null : EntityPath.parse(parts.group(2)), shape, sources);
  }

  private static Cells.@Nullable Shape shape(DataType wanted, List<DataType> given) {
    DataType first = given.get(0);
    boolean numbers = given.stream().allMatch(type -> Cells.isNumeric(type.kind()));
    boolean list = given.size() == 1 && Cells.isListOfNumbers(first);
    if (wanted.kind() == TypeKind.FIXED_LIST && Cells.isNumeric(wanted.element().kind())) {
      return list || (numbers && given.size() == wanted.size()) ? Cells.Shape.NUMBERS : null;
    } else if (Cells.isNumeric(wanted.kind())) {
      return numbers && given.size() == 1
          ? Cells.Shape.NUMBERS
          : numbers || list ? Cells.Shape.SERIES : null;
    } else if (given.size() > 1) {
      return null;
    } else if (wanted.kind() == TypeKind.LIST && wanted.element().kind() == TypeKind.UINT8) {
      return first.kind() == TypeKind.BINARY || first.kind() == TypeKind.FIXED_BINARY
          ? Cells.Shape.BYTES
          : null;
    }
    return wanted.kind() == first.kind() && wanted.children().isEmpty() ? Cells.Shape.SINGLE : null;
  }

  private static ComponentSpec component(String archetype, String field, Columns columns) {
    try {
      return Archetypes.all().stream()
          .filter(known -> known.shortName().equals(archetype))
          .findAny()
          .orElseThrow(
              () ->
                  columns.misuse(
                      "‹map›: unknown archetype '"
                          + archetype
                          + "'; the archetypes are: "
                          + Archetypes.all().stream()
                              .map(Archetype::shortName)
                              .collect(Collectors.joining(", "))))
          .field(field);
    } catch (IllegalArgumentException e) {
      throw columns.misuse("‹map›: " + e.getMessage());
    }
  }
}
