package dev.millrace.sdk;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values to log: an archetype such as {@link Points3D}, or components of your own. A component
 * is a named list of values, each of which is called an instance.
 *
 * <p>The object copies the arrays that it is given, so you can reuse them at once. Threads may
 * share the object once it is no longer being changed.
 *
 * <p>A wrong value does not throw here. The call that logs it throws, so that the message can name
 * the entity.
 */
public class Components {
  private static final ComponentSpec[] NO_SPECS = {};
  private static final Column[] NO_VALUES = {};

  /** The components, sorted by name. This array and {@link #values} are replaced, never changed. */
  ComponentSpec[] specs = NO_SPECS;

  /** The instances of each component. Empty if the only value is {@link #number}. */
  private Column[] values = NO_VALUES;

  private double number;
  private @Nullable String problem;
  int @Nullable [] lengths;

  Components() {}

  /**
   * Holds a single float64 without a column, because most calls log just that. The array is shared,
   * and must never change.
   */
  Components(ComponentSpec[] onlySpec, double number) {
    this.specs = onlySpec;
    this.number = number;
  }

  /** A component of your own, with a float64 instance for each value. */
  public static Components of(String name, double... values) {
    return custom(name, TypeKind.FLOAT64, values);
  }

  /** A component of your own, with a float32 instance for each value. */
  public static Components of(String name, float... values) {
    return custom(name, TypeKind.FLOAT32, values);
  }

  /** A component of your own, with an int64 instance for each value. */
  public static Components of(String name, long... values) {
    return custom(name, TypeKind.INT64, values);
  }

  /** A component of your own, with a boolean instance for each value. */
  public static Components of(String name, boolean... values) {
    return custom(name, TypeKind.BOOL, values);
  }

  /** A component of your own, with a text instance for each value. */
  public static Components of(String name, String... values) {
    return custom(name, TypeKind.UTF8, values);
  }

  /** A component of any Arrow type. {@link Values} says which Java objects stand for each type. */
  public static Components of(String name, DataType type, List<?> instances) {
    return of(descriptor(name), type, instances);
  }

  /**
   * A component of any Arrow type, whose descriptor may name an archetype and a component type. Use
   * this for those of Rerun's archetypes that have no class in this package.
   */
  public static Components of(ComponentDescriptor component, DataType type, List<?> instances) {
    return single(component, type, instances);
  }

  /**
   * A component of any Arrow type, from a column of its instances. {@code Arrows.column} makes such
   * a column from an Arrow Java vector.
   */
  public static Components of(ComponentDescriptor component, Column instances) {
    return single(component, instances == null ? null : instances.type(), instances);
  }

  private static ComponentDescriptor descriptor(@Nullable String name) {
    return ComponentDescriptor.of(name == null ? "" : name);
  }

  private static Components custom(String name, TypeKind kind, Object values) {
    return single(descriptor(name), DataType.of(kind), values);
  }

  private static Components single(
      @Nullable ComponentDescriptor component,
      @Nullable DataType type,
      @Nullable Object instances) {
    Components components = new Components();
    if (component == null || component.component().isEmpty()) {
      components.refuse("a component needs a name");
    } else if (type == null) {
      components.refuse(component.component() + ": its type or its values are null");
    } else {
      try {
        ComponentSpec spec = ComponentSpec.of(component, type);
        Checks.component(spec);
        components.put(spec, instances);
      } catch (IllegalArgumentException | MillraceException e) {
        components.refuse(component.component() + ": " + e.getMessage());
      }
    }
    return components;
  }

  /**
   * Says how {@link Recording#sendColumns} divides each component's instances among the rows. For
   * example, {@code split(2, 3)} gives two instances to the first row and three to the second.
   * Without this call, each row gets one.
   */
  public final Components split(int... instancesPerRow) {
    lengths = instancesPerRow.clone();
    return this;
  }

  /**
   * Sets a component's instances, from an array of primitives or strings, a list, or a column. The
   * numbers of vectors come one after the other.
   */
  final void put(ComponentSpec spec, @Nullable Object instances) {
    Column column;
    try {
      column = Instances.of(spec.type().element(), instances);
    } catch (IllegalArgumentException | MillraceException e) {
      refuse(spec.name() + ": " + e.getMessage());
      return;
    }
    int at = 0;
    while (at < specs.length && specs[at].name().compareTo(spec.name()) < 0) {
      at++;
    }
    List<ComponentSpec> newSpecs = new ArrayList<>(Arrays.asList(specs));
    List<Column> newValues = new ArrayList<>();
    for (int i = 0; i < specs.length; i++) {
      newValues.add(instances(i));
    }
    if (at < specs.length && specs[at].name().equals(spec.name())) {
      newSpecs.remove(at);
      newValues.remove(at);
    }
    newSpecs.add(at, spec);
    newValues.add(at, column);
    specs = newSpecs.toArray(NO_SPECS);
    values = newValues.toArray(NO_VALUES);
  }

  /** Makes the call that logs this object throw. Of several reasons, the first is reported. */
  final void refuse(String reason) {
    problem = problem != null ? problem : reason;
  }

  final Column instances(int component) {
    return values.length > 0
        ? values[component]
        : Instances.of(specs[0].type().element(), new double[] {number});
  }

  final int count(int component) {
    return values.length > 0 ? values[component].length() : 1;
  }

  final long bytes() {
    long bytes = values.length > 0 ? 0 : Double.BYTES;
    for (Column column : values) {
      bytes += 4 + column.bytes(0, column.length());
    }
    return bytes;
  }

  final boolean fits(int component, ColumnBuilder target) {
    return values.length == 0 || target.accepts(values[component]);
  }

  final void appendTo(int component, ColumnBuilder target) {
    if (values.length == 0) {
      target.addDouble(number);
    } else {
      target.append(values[component], 0, values[component].length());
    }
  }

  static Components checked(@Nullable String entity, @Nullable Components components) {
    if (entity == null) {
      throw new IllegalArgumentException("the entity's path is null");
    } else if (components == null || components.problem != null) {
      throw wrong(
          entity,
          components == null ? "the components are null" : String.valueOf(components.problem));
    }
    return components;
  }

  static IllegalArgumentException wrong(String entity, String problem) {
    return new IllegalArgumentException("entity " + EntityPath.parse(entity) + ": " + problem);
  }

  static Components join(String entity, Components[] parts) {
    if (parts == null) {
      throw wrong(String.valueOf(entity), "the components are null");
    } else if (parts.length == 1) {
      return parts[0];
    }
    Components all = new Components();
    for (Components part : parts) {
      for (int i = 0; i < checked(entity, part).specs.length; i++) {
        int before = all.specs.length;
        all.lengths = part.lengths != null ? part.lengths : all.lengths;
        all.put(part.specs[i], part.instances(i));
        if (all.specs.length == before) {
          throw wrong(entity, part.specs[i].name() + ": it is given twice");
        }
      }
    }
    return all;
  }
}
