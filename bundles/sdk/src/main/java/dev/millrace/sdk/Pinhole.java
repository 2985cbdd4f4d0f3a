package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.List;

/** A camera, whose images are logged to its entity or beneath it. */
public final class Pinhole extends Typed<Pinhole> {
  /** Where an axis points. */
  public enum Direction implements Coded {
    UP(1),
    DOWN(2),
    RIGHT(3),
    LEFT(4),
    FORWARD(5),
    BACK(6);

    private final int code;

    Direction(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /** With no field set, for changing only some. */
  public Pinhole() {}

  @Override
  Archetype archetype() {
    return Archetypes.PINHOLE;
  }

  /** In pixels, looking through the middle of the image. */
  public static Pinhole of(double focalLength, int width, int height) {
    return new Pinhole()
        .imageFromCamera(focalLength, 0, 0, 0, focalLength, 0, width / 2.0, height / 2.0, 1)
        .resolution(width, height);
  }

  /** The intrinsic matrix: nine numbers, column by column. */
  public Pinhole imageFromCamera(double... columns) {
    return set("image_from_camera", columns);
  }

  public Pinhole resolution(double width, double height) {
    return one("resolution", List.of(width, height));
  }

  public Pinhole cameraXyz(Direction x, Direction y, Direction z) {
    return one("camera_xyz", List.of(x.code(), y.code(), z.code()));
  }

  public Pinhole imagePlaneDistance(double distance) {
    return one("image_plane_distance", distance);
  }

  public Pinhole color(int rgba) {
    return color("color", rgba);
  }

  public Pinhole lineWidth(double width) {
    return one("line_width", width);
  }

  public Pinhole childFrame(String frame) {
    return one("child_frame", frame);
  }

  public Pinhole parentFrame(String frame) {
    return one("parent_frame", frame);
  }
}
