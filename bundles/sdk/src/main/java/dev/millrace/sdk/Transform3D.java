package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/**
 * Where an entity, and all beneath it, stands in its parent. For {@link Recording#sendColumns} each
 * field takes a vector per row.
 */
public final class Transform3D extends Typed<Transform3D> {
  /** Which way it maps. */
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

  /** With no field set, for changing only some. */
  public Transform3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.TRANSFORM_3D;
  }

  public Transform3D translation(double... xyz) {
    return set("translation", xyz);
  }

  public Transform3D rotationAxisAngle(double x, double y, double z, double radians) {
    return one("rotation_axis_angle", rotation(x, y, z, radians));
  }

  public Transform3D quaternion(double... xyzw) {
    return set("quaternion", xyzw);
  }

  public Transform3D scale(double factor) {
    return scale(factor, factor, factor);
  }

  public Transform3D scale(double... xyz) {
    return set("scale", xyz);
  }

  /** Nine numbers, column by column. */
  public Transform3D mat3x3(double... columns) {
    return set("mat3x3", columns);
  }

  public Transform3D relation(Relation relation) {
    return one("relation", relation);
  }

  public Transform3D childFrame(String frame) {
    return one("child_frame", frame);
  }

  public Transform3D parentFrame(String frame) {
    return one("parent_frame", frame);
  }
}
