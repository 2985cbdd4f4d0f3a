package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.List;

/** A pinhole camera. Log its images to the same entity, or to one beneath it. */
public final class Pinhole extends Typed<Pinhole> {
  /** The direction in which one of the camera's axes points. */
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

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Pinhole() {}

  @Override
  Archetype archetype() {
    return Archetypes.PINHOLE;
  }

  /**
   * Creates a camera whose optical axis goes through the middle of the image. All three values are
   * in pixels.
   */
  public static Pinhole of(double focalLength, int width, int height) {
    return new Pinhole()
        .imageFromCamera(focalLength, 0, 0, 0, focalLength, 0, width / 2.0, height / 2.0, 1)
        .resolution(width, height);
  }

  /** Sets the intrinsic matrix, as nine numbers, column by column. */
  public Pinhole imageFromCamera(double... columns) {
    return set("image_from_camera", columns);
  }

  /** Sets the size of the camera's images, in pixels. */
  public Pinhole resolution(double width, double height) {
    return one("resolution", List.of(width, height));
  }

  /** Sets the directions in which the camera's x, y and z axes point. */
  public Pinhole cameraXyz(Direction x, Direction y, Direction z) {
    return one("camera_xyz", List.of(x.code(), y.code(), z.code()));
  }

  /** Sets how far from the camera a 3D view draws the image. */
  public Pinhole imagePlaneDistance(double distance) {
    return one("image_plane_distance", distance);
  }

  /** Sets the colour of the lines that show the camera in a 3D view, as {@code 0xRRGGBBAA}. */
  public Pinhole color(int rgba) {
    return color("color", rgba);
  }

  public Pinhole lineWidth(double width) {
    return one("line_width", width);
  }

  /**
   * Names the child coordinate frame, for recordings that link frames by name and not by entity
   * path.
   */
  public Pinhole childFrame(String frame) {
    return one("child_frame", frame);
  }

  /** Names the parent coordinate frame. See {@link #childFrame}. */
  public Pinhole parentFrame(String frame) {
    return one("parent_frame", frame);
  }
}
