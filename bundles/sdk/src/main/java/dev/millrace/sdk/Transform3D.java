package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/**
 * The position, rotation and scale of an entity relative to its parent. It applies to all entities
 * beneath that one too. In {@link Recording#sendColumns}, give a field's vectors for all rows, one
 * after the other.
 */
public final class Transform3D extends Typed<Transform3D> {
  /** Whether the transform maps the child's coordinates to the parent's, or the reverse. */
  public enum Relation implements Coded {
    PARENT_FROM_CHILD(1),
    CHILD_FROM_PARENT(2);

    private final int code;

    Relation(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Transform3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.TRANSFORM_3D;
  }

  public Transform3D translation(double... xyz) {
    return set("translation", xyz);
  }

  /** Sets a rotation by an angle around the axis (x, y, z). */
  public Transform3D rotationAxisAngle(double x, double y, double z, double radians) {
    return one("rotation_axis_angle", rotation(x, y, z, radians));
  }

  public Transform3D quaternion(double... xyzw) {
    return set("quaternion", xyzw);
  }

  /** Sets the same scale for all three axes. */
  public Transform3D scale(double factor) {
    return scale(factor, factor, factor);
  }

  public Transform3D scale(double... xyz) {
    return set("scale", xyz);
  }

  /** Sets a 3 by 3 matrix, as nine numbers, column by column. */
  public Transform3D mat3x3(double... columns) {
    return set("mat3x3", columns);
  }

  public Transform3D relation(Relation relation) {
    return one("relation", relation);
  }

  /**
   * Names the child coordinate frame, for recordings that link frames by name and not by entity
   * path.
   */
  public Transform3D childFrame(String frame) {
    return one("child_frame", frame);
  }

  /** Names the parent coordinate frame. See {@link #childFrame}. */
  public Transform3D parentFrame(String frame) {
    return one("parent_frame", frame);
  }
}
